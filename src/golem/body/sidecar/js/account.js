// Microsoft's device-code flow. body/accounts.py keeps the tokens and words the failures.
'use strict'

const { Authflow, Titles } = require('prismarine-auth')
const { openFrames } = require('../../../protocol/js/frames')

/** As minecraft-protocol signs in: only titles that Mojang has approved get the game's tokens. */
const FLOW = { flow: 'live', authTitle: Titles.MinecraftNintendoSwitch, deviceType: 'Nintendo' }
/** The library's errors are sentences. @type {[RegExp, string][]} */
const CAUSES = [
  [/^expired$|^Authentication failed, timed out/, 'expired'],
  [/^no game$/, 'no_game'],
  [/under 18|guardian/, 'child'],
  [/not have an Xbox profile/, 'no_xbox'],
  [/^Your account/, 'refused'],
]

/** @typedef {Record<string, Record<string, unknown>>} Tokens by the name of the library's cache */

/** @param {Tokens} tokens */
function flowWith(tokens) {
  const cache = (/** @type {{cacheName: string}} */ { cacheName }) => ({
    getCached: async () => tokens[cacheName] ?? {},
    setCachedPartial: async (/** @type {object} */ part) => {
      tokens[cacheName] = { ...tokens[cacheName], ...part }
    },
  })
  let asked = false
  const ask = (/** @type {any} */ issued) => {
    const { verification_uri: link, user_code: code, expires_in: seconds } = issued
    // The library would issue three more codes. This is the one error that it does not retry.
    if (asked) throw new URIError('expired')
    asked = true
    send({ type: 'Code', link, code, seconds })
  }
  return new (/** @type {any} */ (Authflow))('', cache, FLOW, ask)
}

/** The library's own call hides why a profile is missing. @param {Tokens} tokens */
async function identify(tokens) {
  const flow = flowWith(tokens)
  const { token } = await flow.getMinecraftJavaToken()
  const profile = await flow.mca.fetchProfile(token).catch((/** @type {Error} */ error) => {
    throw error.message.startsWith('404') ? new Error('no game') : error
  })
  const { profileKeys: keys } = await flow.mca.fetchCertificates(token)
  return {
    type: 'Identity',
    name: profile.name,
    uuid: profile.id,
    access_token: token,
    public_key: keys.public.export({ type: 'spki', format: 'der' }),
    private_key: keys.private.export({ type: 'pkcs8', format: 'der' }),
    key_signature: keys.signatureV2,
    key_expires_ms: keys.expiresOn.getTime(),
  }
}

/** A token may be revoked before its time, as by a new password. @param {Tokens} tokens */
async function identifyOrRenew(tokens) {
  try {
    return await identify(tokens)
  } catch (error) {
    if (!String(error).startsWith('Error: 401')) throw error
    delete tokens.mca
    delete tokens.xbl
    return identify(tokens)
  }
}

/** Only an answer's status is passed on, since its body may quote a token. @param {any} error */
function failureOf(error) {
  const message = String(error?.message)
  const cause = CAUSES.find(([sign]) => sign.test(message))?.[1]
  const sign = /^\d{3}\b|XErr: \d+|^fetch failed|^Failed to request [\w. ]+/.exec(message)?.[0]
  const detail = cause ? message : error?.cause?.code ?? sign ?? 'an unexpected answer'
  return { type: 'Failed', cause: cause ?? 'unreachable', detail: String(detail) }
}

const send = openFrames(async order => {
  const tokens = JSON.parse(order.tokens)
  const result = await identifyOrRenew(tokens).catch(failureOf)
  // An account that cannot play is forgotten, so that the next start can name another.
  const unfit = 'cause' in result && result.cause !== 'unreachable'
  send({ type: 'Tokens', json: JSON.stringify(unfit ? {} : tokens) })
  send(result)
})
