// Secure chat: signing what is said, and telling the server how many signed messages have come.
// No message is ever claimed as seen, which is valid at any count. The library's list of them gets
// the wrong checksum once it wraps round, and servers kick for that.
'use strict'

const crypto = require('node:crypto')

const SIGNATURE_FORMAT = 1
const SKIP_CHECKSUM = 0
/** The game's client reports at this count. A server kicks at 4,096. */
const MAX_UNREPORTED = 64

/** @param {number} value */
function int(value) {
  const bytes = Buffer.alloc(4)
  bytes.writeInt32BE(value)
  return bytes
}

/** @param {bigint} value */
function long(value) {
  const bytes = Buffer.alloc(8)
  bytes.writeBigInt64BE(value)
  return bytes
}

/** @param {string} uuid */
const bytesOf = uuid => Buffer.from(uuid.replaceAll('-', ''), 'hex')

/** One player's messages on one server, each signed with its place among them. */
class Chain {
  id = crypto.randomUUID()
  #index = 0

  /** @param {import('./session').Identity} identity */
  constructor(identity) {
    this.sender = identity.uuid
    this.expiresMs = identity.key_expires_ms
    const key = Buffer.from(identity.private_key)
    this.key = crypto.createPrivateKey({ key, type: 'pkcs8', format: 'der' })
  }

  /** @param {string} message @param {bigint} timestamp in milliseconds @param {bigint} salt */
  sign(message, timestamp, salt) {
    const text = Buffer.from(message)
    const place = [bytesOf(this.sender), bytesOf(this.id), int(this.#index++)]
    const body = [long(salt), long(timestamp / 1000n), int(text.length), text, int(0)]
    const signed = Buffer.concat([int(SIGNATURE_FORMAT), ...place, ...body])
    return crypto.sign('sha256', signed, this.key)
  }
}

/**
 * @param {import('./session').Session} session
 * @returns {(message: string, to?: string) => void} says a line, or whispers it
 */
function speaker(session) {
  const { client, identity } = session
  /** @type {Chain | undefined} */
  let chain
  /** @type {Buffer | undefined} */
  let lastSignature
  let unreported = 0
  let lastSpokeMs = 0

  // Each login, a proxy's second one too, starts the count and the chain afresh.
  session.on('login', () => {
    [chain, lastSignature, unreported] = [undefined, undefined, 0]
    if (!identity || !client.cipher || !bytesOf(client.uuid).equals(bytesOf(identity.uuid))) return
    chain = new Chain(identity)
    session.write('chat_session_update', {
      sessionUUID: chain.id,
      expireTime: BigInt(identity.key_expires_ms),
      publicKey: Buffer.from(identity.public_key),
      signature: Buffer.from(identity.key_signature),
    })
  })

  session.onInstead('player_chat', ({ signature }) => {
    if (!signature || lastSignature?.equals(signature)) return // a server counts a repeat once
    lastSignature = signature
    if (++unreported <= MAX_UNREPORTED) return
    session.write('message_acknowledgement', { count: unreported })
    unreported = 0
  })

  // A key lasts two days. Joining again brings a new one.
  session.everyTick(() => {
    if (chain && Date.now() > chain.expiresMs) session.end('The key that signs its chat expired')
  })

  return (message, to) => {
    lastSpokeMs = Math.max(lastSpokeMs, Date.now()) // a clock set back would break the chain
    const timestamp = BigInt(lastSpokeMs)
    const salt = chain ? crypto.randomBytes(8).readBigInt64BE() : 0n
    const signature = chain?.sign(message, timestamp, salt)
    const seal = { timestamp, salt, acknowledged: Buffer.alloc(3), checksum: SKIP_CHECKSUM }
    const command = `msg ${to} ${message}`
    if (!to) {
      session.write('chat_message', { message, signature, offset: unreported, ...seal })
    } else if (signature) {
      const argumentSignatures = [{ argumentName: 'message', signature }]
      const signed = { command, argumentSignatures, messageCount: unreported, ...seal }
      session.write('chat_command_signed', signed)
    } else {
      return session.write('chat_command', { command })
    }
    unreported = 0
  }
}

module.exports = { speaker }
