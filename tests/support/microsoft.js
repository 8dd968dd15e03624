// The sign-in, with `fetch` replaced by a Microsoft that lives in this process.
// GOLEM_TEST_ACCOUNT says what is wrong with the account.
'use strict'

const crypto = require('node:crypto')

const flaw = process.env.GOLEM_TEST_ACCOUNT
const later = new Date(Date.now() + 3_600_000).toISOString()
const xbox = { Token: 'secret-xbox', NotAfter: later, DisplayClaims: { xui: [{ uhs: '1' }] } }
const XERRS = { child: 2148916238, no_xbox: 2148916233, banned: 2148916227 }
let polls = 0

function certificates() {
  const pair = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 })
  const [publicKey, privateKey] = [[pair.publicKey, 'spki'], [pair.privateKey, 'pkcs8']]
    .map(([key, type]) => key.export({ type, format: 'pem' }).trim())
  const signatures = { publicKeySignature: 'MQ==', publicKeySignatureV2: 'Mg==' }
  return [{ keyPair: { publicKey, privateKey }, ...signatures, expiresAt: later }]
}

function token({ body }) {
  const waiting = !body.includes('refresh_token') && (flaw === 'expired' || polls++ < 2)
  if (waiting) return [{ error: 'authorization_pending' }, 400]
  return [{ access_token: 'secret-live', refresh_token: 'secret-refresh', expires_in: 86400 }]
}

function profile({ headers }) {
  if (flaw === 'no_game') return [{ error: 'NOT_FOUND' }, 404]
  if (flaw === 'outage') return [{ quoting: headers.Authorization }, 503]
  if (flaw === 'revoked' && headers.Authorization === 'Bearer secret-game') return [{}, 401]
  return [{ id: '0123456789abcdef0123456789abcdef', name: 'Account7' }]
}

const code = { user_code: 'ABCD1234', verification_uri: 'https://link.invalid', interval: 0.01 }
const answers = {
  '/oauth20_connect.srf': () => [{ ...code, expires_in: flaw === 'expired' ? 0.2 : 900 }],
  '/oauth20_token.srf': token,
  '/user/authenticate': () => [xbox],
  '/device/authenticate': () => [xbox],
  '/title/authenticate': () => [xbox],
  '/xsts/authorize': () => flaw in XERRS ? [{ XErr: XERRS[flaw] }, 401] : [xbox],
  '/authentication/login_with_xbox': () =>
    [{ access_token: flaw === 'revoked' ? 'secret-new' : 'secret-game', expires_in: 86400 }],
  '/minecraft/profile': profile,
  '/player/certificates': certificates,
}

globalThis.fetch = async (url, request) => {
  if (flaw === 'offline') throw new TypeError('fetch failed', { cause: { code: 'ENOTFOUND' } })
  const [body, status = 200] = answers[new URL(url).pathname](request)
  return Response.json(body, { status })
}

// The library pauses for two seconds before each retry.
const { setTimeout } = globalThis
globalThis.setTimeout = (work, ms) => setTimeout(work, Math.min(ms, 20))

require('../../src/golem/body/sidecar/js/account')
