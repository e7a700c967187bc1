// The codepage-bridge plugin for opencode. `codepage-bridge setup --client opencode` writes this file, and `--undo` removes it.
// It offers the bridge's tools under opencode's own path rules, and keeps the built-in ones from damaging legacy files.
import { execFile, spawn } from "node:child_process"
import { createInterface } from "node:readline"

/** @type {{command: string, args: string[], hook: string[], guarded: string}} */
const server = {}

/** @typedef {{name: string, arguments: object}} Call */
/** @typedef {{refusal?: string, output?: string, context?: string, bashEnv?: string, instead?: Call}} Answer */
/** @typedef {(method: string, params: object, signal?: AbortSignal) => Promise<any>} Request */

const prefix = "codepage-bridge_"

/**
 * Lists permissions in their order. A lone action holds for everything.
 * @param {string | object | undefined} rules
 * @returns {[string, any][]}
 */
const entriesOf = (rules) => Object.entries(typeof rules === "string" ? { "*": rules } : (rules ?? {}))

/**
 * Runs the bridge's hook. It is a process of its own, so it works without the server.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
function hook(event) {
  return new Promise((resolve, reject) => {
    const child = execFile(server.command, server.hook, { windowsHide: true, maxBuffer: 1 << 26 }, (error, stdout) =>
      error ? reject(new Error(`codepage-bridge could not check this call: ${error.message}`)) : resolve(stdout),
    )
    child.stdin.on("error", () => {}) // the callback reports it
    child.stdin.end(JSON.stringify(event))
  }).then(JSON.parse)
}

/**
 * Starts the MCP server, which ends when opencode does.
 * @param {string} directory
 * @param {() => void} ended
 * @returns {Promise<Request>}
 */
async function connect(directory, ended) {
  const child = spawn(server.command, server.args, { cwd: directory, windowsHide: true, stdio: ["pipe", "pipe", "ignore"] })
  /** @type {Map<number, (reply: {result?: any, error?: {message: string}}) => void>} */
  const waiting = new Map()
  let lastID = 0
  const fail = () => {
    ended()
    const error = { message: "codepage-bridge has stopped. Try again, then ask the user to run its doctor." }
    waiting.forEach((settle) => settle({ error }))
  }
  child.on("error", fail).on("close", fail).stdin.on("error", fail)
  createInterface({ input: child.stdout }).on("line", (line) => {
    const reply = JSON.parse(line)
    waiting.get(reply.id)?.(reply)
  })
  /** @param {object} message */
  const send = (message) => child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n")
  /** @type {Request} */
  const request = (method, params, signal) =>
    new Promise((resolve, reject) => {
      const id = ++lastID
      const cancel = () => send({ method: "notifications/cancelled", params: { requestId: id } })
      waiting.set(id, ({ result, error }) => {
        waiting.delete(id)
        signal?.removeEventListener("abort", cancel)
        error ? reject(new Error(error.message)) : resolve(result)
      })
      signal?.addEventListener("abort", cancel)
      send({ id, method, params })
    })
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "opencode", version: "plugin" } })
  send({ method: "notifications/initialized" })
  return request
}

/** @param {{directory: string, worktree: string}} project */
export const CodepageBridge = async ({ directory, worktree }) => {
  /** @type {Promise<Request> | undefined} */
  let connection
  /** @type {Request} */
  const request = async (...args) => (await (connection ??= connect(directory, () => (connection = undefined))))(...args)

  /**
   * @param {Call} call
   * @param {string} session
   * @param {AbortSignal} [signal]
   */
  async function run(call, session, signal) {
    const { content, isError } = await request("tools/call", { ...call, _meta: { session } }, signal)
    const output = content.flatMap((part) => part.text ?? []).join("\n")
    if (isError) throw new Error(output)
    const pictures = content.filter((part) => part.type === "image")
    return { output, attachments: pictures.map((p) => ({ type: "file", mime: p.mimeType, url: `data:${p.mimeType};base64,${p.data}` })) }
  }

  // Without the server there are no tools, and the guard below still holds.
  const { tools } = await request("tools/list", {}).catch(() => ({ tools: [] }))
  const offered = tools.map(({ name, description, inputSchema }) => [
    prefix + name,
    {
      description,
      args: inputSchema.properties,
      async execute(args, context) {
        const call = { name, arguments: args }
        const questions = await run({ name: "Hook", arguments: { ...call, directory, worktree } }, context.sessionID, context.abort)
        for (const question of JSON.parse(questions.output)) await context.ask(question)
        const result = await run(call, context.sessionID, context.abort)
        return { ...result, metadata: { whole: result.output } }
      },
    },
  ])

  /** What the hook needs in order to leave alone the files that the user hides. */
  const place = { directory, worktree, reads: /** @type {[string, string][]} */ ([]) }

  /** @type {Map<string, Promise<Answer>>} */
  const sessions = new Map()
  /** @param {string} session */
  const start = (session) => {
    if (!sessions.has(session)) sessions.set(session, hook({ moment: "start", session, ...place }).catch(() => ({})))
    return sessions.get(session)
  }

  return {
    tool: Object.fromEntries(offered),
    async config(config) {
      place.reads = entriesOf(config.permission).flatMap(([tool, rules]) => (tool === "read" || tool === "*" ? entriesOf(rules) : []))
      // As an MCP server the same tools would run past the path rules.
      if (config.mcp?.["codepage-bridge"]) config.mcp["codepage-bridge"].enabled = false
    },
    async "tool.definition"({ toolID }, definition) {
      // opencode takes every argument of a plugin's tool for required.
      const tool = tools.find(({ name }) => prefix + name === toolID)
      if (tool) definition.jsonSchema = tool.inputSchema
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const context = sessionID && (await start(sessionID)).context
      if (context && !system.includes(context)) system.push(context)
    },
    async "shell.env"({ sessionID, callID }, { env }) {
      const file = callID && (await start(sessionID)).bashEnv
      if (file) env.BASH_ENV ??= file.replace(/[\\$`]/g, "\\$&") // bash expands it
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (!new RegExp(server.guarded).test(tool)) return
      const { refusal } = await hook({ moment: "before", session: sessionID, directory, tool, args })
      if (refusal) throw new Error(refusal)
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (tool.startsWith(prefix) && result.metadata?.whole) {
        // opencode has cut the text at 2,000 lines, but all of it counts as read. The server keeps it short.
        Object.assign(result, { output: result.metadata.whole, metadata: {} })
      }
      if (!["read", "grep", "bash"].includes(tool)) return
      const event = { moment: "after", session: sessionID, ...place, tool, args, output: result.output }
      const answer = await hook(event).catch((error) => ({ context: error.message }))
      const output = answer.instead ? (await run(answer.instead, sessionID)).output : (answer.output ?? result.output)
      result.output = answer.context ? `${output}\n\n${answer.context}` : output
    },
  }
}
