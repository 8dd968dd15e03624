// puppet.js in online mode, with a session server of its own on loopback.
// With GOLEM_TEST_OPEN_TO_LAN it admits those who fail verification, as the game's own server does.
// It answers each chat message with a system message that says whether the signature is good.
'use strict'

const crypto = require('node:crypto')
const http = require('node:http')
const protocol = require('minecraft-protocol')
const { concat } = require('minecraft-protocol/src/transforms/binaryStream')
const yggdrasil = require('yggdrasil')

const sessionPort = Number(process.env.GOLEM_TEST_SESSION_PORT)
const unverifiedId = process.env.GOLEM_TEST_OPEN_TO_LAN ? 'f'.repeat(32) : undefined
const profiles = new Map()

http.createServer(async (request, response) => {
  const query = new URL(request.url, 'http://localhost').searchParams
  if (request.method === 'GET') {
    const id = profiles.get(query.get('serverId')) ?? unverifiedId
    return response.end(JSON.stringify({ id, name: query.get('username') }))
  }
  const join = JSON.parse(Buffer.concat(await request.toArray()))
  if (join.accessToken !== 'secret-game') return response.end('{"error": "Forbidden"}')
  profiles.set(join.serverId, join.selectedProfile)
  response.writeHead(204).end()
}).listen(sessionPort, '127.0.0.1')

const { server: sessionClient } = yggdrasil
yggdrasil.server = () => sessionClient({ host: `http://127.0.0.1:${sessionPort}` })

/** In place of the library's own checks, which need Mojang's key and misread a field. */
function checkChat(client) {
  for (const name of ['chat_session_update', 'chat_message', 'message_acknowledgement']) {
    client.removeAllListeners(name)
  }
  let session
  let index = 0
  client.on('chat_session_update', packet => {
    session = packet
  })
  client.on('chat_message', ({ message, salt, timestamp, signature }) => {
    const signed = session && concat(
      'i32', 1, 'UUID', client.uuid, 'UUID', session.sessionUUID, 'i32', index++, 'i64', salt,
      'i64', timestamp / 1000n, 'i32', Buffer.byteLength(message), 'pstring', message, 'i32', 0,
    )
    const key = { key: session?.publicKey, format: 'der', type: 'spki' }
    const good = signed && signature && crypto.verify('RSA-SHA256', signed, key, signature)
    const content = { type: 'string', value: good ? 'signed' : 'unsigned' }
    client.write('system_chat', { content, isActionBar: false })
  })
}

const { createServer } = protocol
protocol.createServer = options =>
  createServer({ ...options, 'online-mode': true }).on('playerJoin', checkChat)

require('./puppet')
