export { type BodyReader, type ClientOptions, HttpClient, type Reply, type RequestOptions } from './client.js'
export { type HttpCode, HttpError, retry } from './errors.js'
