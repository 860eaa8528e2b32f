// The routes, behind their guards.
import type { HttpBindings } from '@hono/node-server'
import { type Context, Hono } from 'hono'
import { cors } from 'hono/cors'
import { methodNotAllowed } from 'hono/method-not-allowed'
import type { Backend } from './backend.js'
import { readJson } from './body.js'
import { chatCompletion } from './chat.js'
import { ApiError, apiErrorOf } from './errors.js'
import { type Exchange, unixTime } from './exchange.js'
import { keyOf, refusePages, requireKey, requireLocalName } from './guards.js'
import type { Limits } from './limits.js'
import { createResponse } from './responses/create.js'
import { createStore } from './responses/store.js'
import type { Work } from './work.js'

type Env = { Bindings: HttpBindings }

interface Parts {
  backend: Promise<Backend>
  work: Work
  limits: Limits
  origins: readonly string[]
  acceptsKey: ((key: string) => boolean) | undefined
  report(error: unknown): void
}

const ROUTES = 'POST /v1/chat/completions, POST /v1/responses and GET /v1/models'

export function createApp({ backend, work, limits, origins, acceptsKey, report }: Parts): Hono<Env> {
  const app = new Hono<Env>({ strict: false })
  const shelfOf = createStore(limits.storeBytes)
  const created = unixTime()

  async function model(): Promise<object> {
    const { model: id, contextLength } = await backend
    return { id, object: 'model', created, owned_by: 'rlvr', max_model_len: contextLength }
  }

  async function generate(c: Context<Env>, open: (body: unknown, model: string) => Exchange): Promise<Response> {
    const source = await backend
    return work.run(open(await readJson(c.env.incoming, limits), source.model), source, keyOf(c), c.env.outgoing)
  }

  app.use(refusePages(origins))
  if (origins.length > 0) app.use(cors({ origin: [...origins], exposeHeaders: ['retry-after'], maxAge: 600 }))
  app.use(acceptsKey ? requireKey(acceptsKey) : requireLocalName)
  app.use(
    methodNotAllowed({
      app,
      onMethodNotAllowed: (_, methods) =>
        new ApiError(405, 'method_not_allowed', `Use ${methods.join(' or ')}.`).toResponse({
          allow: methods.join(', '),
        }),
    }),
  )

  app.get('/v1/models', async (c) => c.json({ object: 'list', data: [await model()] }))
  app.get('/v1/models/:name{.+}', async (c) => c.json(await model()))
  app.post('/v1/chat/completions', (c) => generate(c, chatCompletion))
  app.post('/v1/responses', (c) =>
    generate(c, (body, model) => createResponse(body, model, shelfOf(keyOf(c)), limits.bodyBytes)),
  )
  app.get('/v1/responses/:id', (c) => c.json(shelfOf(keyOf(c)).get('response', c.req.param('id')).response))
  app.delete('/v1/responses/:id', (c) => {
    const [shelf, id] = [shelfOf(keyOf(c)), c.req.param('id')]
    for (const item of shelf.get('response', id).response.output) shelf.delete('item', item.id)
    shelf.delete('response', id)
    return c.json({ id, object: 'response', deleted: true })
  })

  app.notFound(() => new ApiError(404, 'unknown_url', `There is no such route. The server has ${ROUTES}.`).toResponse())
  app.onError((error) => apiErrorOf(error, report).toResponse())
  return app
}
