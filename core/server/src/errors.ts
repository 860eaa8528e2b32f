// Failures in OpenAI's form.
import { codeOf, isInputError } from '@rlvr/contracts'

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly param: string | null = null,
  ) {
    super(message)
  }

  get body(): { error: { message: string; type: string; param: string | null; code: string } } {
    const { status, message, param, code } = this
    const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error'
    return { error: { message, type, param, code } }
  }

  toResponse(more?: Record<string, string>): Response {
    const { status } = this
    const headers = {
      ...(status === 429 && { 'retry-after': '1' }),
      ...(status === 401 && { 'www-authenticate': 'Bearer' }),
    }
    return Response.json(this.body, { status, headers: { ...headers, ...more } })
  }
}

export const invalid = (param: string, problem: string, code = 'invalid_value'): ApiError =>
  new ApiError(400, code, `${param}: ${problem}`, param)

/** An unforeseen failure goes to `report`, since its message is not for the client. */
export function apiErrorOf(error: unknown, report: (error: unknown) => void): ApiError {
  if (error instanceof ApiError) return error
  if (isInputError(error))
    return new ApiError(
      400,
      codeOf(error) === 'context-length' ? 'context_length_exceeded' : 'invalid_prompt',
      error.message,
    )
  report(error)
  return new ApiError(500, 'server_error', 'The server failed to answer. Its log has the cause.')
}
