// The player list, and speech in both directions.
'use strict'

const { relayReader } = require('./relayed')
const { speaker } = require('./signing')
const { oneLine, plainText, printable } = require('./text')

const MAX_CHAT_UNITS = 256
/** No selector, and nothing that could start another argument. Bedrock names begin with a dot. */
const PLAYER_NAME = /^\.?\w{1,32}$/
const NOBODY = '00000000-0000-0000-0000-000000000000'

/**
 * Messages that no server kicks for or runs. Its limit is in UTF-16 units, so emoji count twice.
 * @param {string} speech
 * @param {number} room
 */
function linesOf(speech, room) {
  const lines = ['']
  for (const character of printable(speech).replace(/\s+/g, ' ').trim()) {
    if (lines[lines.length - 1].length + character.length > room) lines.push('')
    const line = lines[lines.length - 1].trimStart()
    // Proxies and plugins take a leading slash for a command, even in a chat packet.
    lines[lines.length - 1] = (!line && character === '/' ? '.' : line) + character
  }
  return lines.filter(line => line.trim())
}

/** @param {import('./session').Session} session */
module.exports = function chat(session) {
  const { players } = session
  const say = speaker(session)
  const readRelayed = relayReader(session.chatPattern)

  /** @param {{chatType?: number}} type @returns {string | undefined} such as say_command */
  const kindOf = ({ chatType = -1 }) => session.registries.get('chat_type')?.[chatType]

  /** @param {string} line */
  function relayed(line) {
    const { name, text } = readRelayed(line) ?? {}
    const player = [...players].find(([, listed]) => listed === name)
    return player && text ? { text, sender: name, sender_uuid: player[0] } : undefined
  }

  /** @param {string} uuid */
  function unlist(uuid) {
    const name = players.get(uuid)
    if (players.delete(uuid)) session.report('PlayerListed', { name, uuid, online: false })
  }

  session.on('login', () => [...players.keys()].forEach(unlist))
  session.on('player_remove', packet => packet.players.forEach(unlist))
  session.on('player_info', ({ data }) => {
    for (const { uuid, player } of data) {
      if (!player) continue
      players.set(uuid, oneLine(player.name))
      session.report('PlayerListed', { name: players.get(uuid), uuid })
    }
  })

  // A display name can be anything, so the sender is whoever the player list says.
  session.onInstead('player_chat', ({ senderUuid, plainMessage, networkName, type }) => {
    session.report('ChatHeard', {
      text: printable(plainMessage),
      sender: players.get(senderUuid) ?? plainText(networkName),
      sender_uuid: senderUuid === NOBODY ? undefined : senderUuid,
      whisper: kindOf(type) === 'msg_command_incoming',
    })
  })
  session.on('profileless_chat', ({ message, name, type }) => {
    const [text, sender] = [plainText(message), plainText(name)]
    const isPlayer = [...players.values()].includes(sender) // else the console or a command block
    const whisper = kindOf(type) === 'msg_command_incoming'
    const isOwn = sender === players.get(session.client.uuid)
    const heard = isPlayer ? { text, sender } : { text: `[${sender}] ${text}` }
    if (!isOwn) session.report('ChatHeard', { ...heard, whisper })
  })
  session.on('system_chat', ({ content, isActionBar }) => {
    // The game's own notices, such as "too high", are translated. Plugins' displays are not.
    const text = isActionBar && !content.value?.translate ? '' : plainText(content)
    if (text.trim()) session.report('ChatHeard', (!isActionBar && relayed(text)) || { text })
  })

  session.accept('Chat', ({ message, to }) => {
    if (to && !PLAYER_NAME.test(to)) throw new TypeError('A whisper goes to one player, by name')
    linesOf(message, MAX_CHAT_UNITS - (to ? `msg ${to} `.length : 0)).forEach(line => say(line, to))
  })
}
