// Chat, unsigned as on any offline server, and the list of players who can speak.
'use strict'

const { clipped, nbtOf } = require('../text')

const NO_COMMANDS = { nodes: [{ flags: { command_node_type: 0 }, children: [] }], rootIndex: 0 }
const LISTING = {
  add_player: true, update_game_mode: true, update_listed: true, update_latency: true,
}
const SURVIVAL = 0
const WHISPER = /^(?:msg|tell|w) (\S+) (.+)$/s

/** @type {import('../session').Mechanic} */
module.exports = session => {
  const { edition } = session
  let heard = 0

  /** @param {import('../text').Component} component */
  function announce(component) {
    session.write('system_chat', { content: nbtOf(component), isActionBar: false })
  }

  /** To a player who is no operator, the other commands do not exist. */
  function run(/** @type {{command: string}} */ { command }) {
    const [, to, message] = WHISPER.exec(command) ?? []
    if (to) return session.input('Chat', { message, to })
    announce({ translate: 'command.unknown.command', color: 'red' })
    announce({ text: command + edition.data.language['command.context.here'], color: 'red' })
  }

  /** @param {string} text @param {string} sender @param {string} senderUuid @param {string} kind */
  function relay(text, sender, senderUuid, kind) {
    session.write('player_chat', {
      globalIndex: heard++,
      senderUuid,
      index: 0,
      plainMessage: clipped(text),
      timestamp: BigInt(Date.now()),
      salt: 0n,
      previousMessages: [],
      filterType: 0,
      type: { chatType: edition.idIn('chat_type', kind) },
      networkName: nbtOf({ text: sender }),
    })
  }

  return {
    packets: {
      chat_message: ({ message }) => session.input('Chat', { message }),
      chat_command: run,
      chat_command_signed: run,
      tab_complete({ transactionId }) {
        session.write('tab_complete', { transactionId, start: 0, length: 0, matches: [] })
      },
    },
    updates: {
      Spawned: () => session.write('declare_commands', NO_COMMANDS),
      PlayerListed({ name, uuid, online }) {
        if (!online) return session.write('player_remove', { players: [uuid] })
        const player = { name, properties: [] }
        const data = [{ uuid, player, gamemode: SURVIVAL, listed: 1, latency: 0 }]
        session.write('player_info', { action: LISTING, data })
      },
      ChatHeard({ text, sender, sender_uuid: uuid, whisper }) {
        if (sender === null) return announce({ text })
        const kind = whisper ? 'msg_command_incoming' : 'chat'
        if (uuid !== null) return relay(text, sender, uuid, kind)
        session.write('profileless_chat', {
          message: nbtOf({ text }),
          type: { chatType: edition.idIn('chat_type', 'say_command') },
          name: nbtOf({ text: sender }),
        })
      },
    },
  }
}
