// The one place that touches ONNX Runtime.
import { InputError, messageOf } from '@rlvr/core'
import type { InferenceSession, Tensor } from 'onnxruntime-node'
import { encodeModel, type GraphSpec } from '../graph/encode.js'
import { noteAllocated } from './garbage.js'
import type { Feed, Feeds, Floats, Rows } from './rows.js'

// The variable must be set before the library loads.
process.env.ORT_DISABLE_TELEMETRY = '1'
const { default: ort } = await import('onnxruntime-node').catch((error: unknown) => {
  throw new InputError(
    `ONNX Runtime did not load on ${process.platform} ${process.arch}. It is built for Linux and Windows on x64 and ` +
      'arm64, and for macOS on arm64 only. On an Intel Mac, run rlvr in a Linux container. On Apple silicon, use an ' +
      `arm64 Node. If node_modules came from another machine, install again.\nNode said: ${messageOf(error)}`,
  )
})

export interface Session {
  /** Takes each input from the last of `feeds` that has it. Inputs are not copied. */
  run(...feeds: Feeds[]): Promise<Rows>
  release(): Promise<void>
}

export interface Hardware {
  threads: number
}

/** `spec` is a graph of the engine's, or the path of an exported model, which is optimised as an app's would be. */
export async function openSession(spec: GraphSpec | string, { threads }: Hardware): Promise<Session> {
  const options: InferenceSession.SessionOptions = {
    executionProviders: ['cpu'],
    intraOpNumThreads: threads,
    graphOptimizationLevel: typeof spec === 'string' ? 'all' : 'disabled',
    // Shapes change from run to run, so a memory plan would never be reused.
    enableMemPattern: false,
    enableCpuMemArena: false,
    logSeverityLevel: 3,
    extra: {
      session: {
        // Sessions take turns, so one's idle threads must not spin on the cores that the next needs.
        force_spinning_stop: '1',
        // On a busy core, a thread that spins for long loses its turn with work in hand. One that sleeps is woken at once.
        intra_op: { spin_duration_us: '30' },
        set_denormal_as_zero: '1',
      },
    },
  }
  const session = await ort.InferenceSession.create(
    (typeof spec === 'string' ? spec : encodeModel(spec)) as string,
    options,
  )
  return {
    async run(...feeds) {
      const inputs: Record<string, Tensor> = {}
      for (const name of session.inputNames) inputs[name] = tensorOf(feeds.findLast((some) => name in some)![name]!)
      const [results, outputs] = [await session.run(inputs), {} as Rows]
      for (const name of session.outputNames) {
        const { data, dims } = results[name]!
        outputs[name] = { data, shape: dims } as Floats
        noteAllocated(outputs[name].data)
      }
      return outputs
    },
    release: () => session.release(),
  }
}

const tensorOf = ({ data, shape }: Feed): Tensor => new ort.Tensor(data as Float32Array, shape)
