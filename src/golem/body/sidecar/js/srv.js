// Looks up SRV records for body/srv.py. Any failure means that there are none, as in the game.
'use strict'

const { Resolver } = require('node:dns/promises')
const { openFrames } = require('../../../protocol/js/frames')

const TIMEOUT_MS = 1500

const send = openFrames(async ({ name, servers }) => {
  const resolver = new Resolver({ timeout: TIMEOUT_MS, tries: 2 })
  if (servers.length) resolver.setServers(servers)
  send(await resolver.resolveSrv(name).catch(() => []))
})
