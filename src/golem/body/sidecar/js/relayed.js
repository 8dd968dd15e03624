// Players' chat that a plugin relays as the server's own, read by the user's pattern.
'use strict'

const vm = require('node:vm')

const MAX_LINE_CHARACTERS = 1000
const MATCH_LIMIT_MS = 50
const MAX_OVERRUNS_IN_A_ROW = 10
const MATCH = new vm.Script('pattern.exec(line)?.groups')

/** It must fit the whole line, so that none can quote another's line. @param {string} source */
function compiled(source) {
  try {
    return new RegExp(`^(?:${source})$`)
  } catch {
    throw new Error('connection.chat_pattern is not a JavaScript regular expression')
  }
}

/**
 * @param {string | null} source
 * @returns {(line: string) => {name?: string, text?: string} | undefined}
 */
function relayReader(source) {
  if (!source) return () => undefined
  const scope = vm.createContext({ pattern: compiled(source), line: '' })
  let overruns = 0
  return line => {
    if (line.length > MAX_LINE_CHARACTERS) return undefined
    scope.line = line
    try {
      const groups = MATCH.runInContext(scope, { timeout: MATCH_LIMIT_MS })
      overruns = 0
      return groups
    } catch {
      if (++overruns < MAX_OVERRUNS_IN_A_ROW) return undefined
      throw new Error('connection.chat_pattern takes too long to match: simplify it')
    }
  }
}

module.exports = { relayReader }
