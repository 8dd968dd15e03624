// Entering the world, health and air, death and respawning.
'use strict'

const { nbtOf } = require('../text')
const { xyzOf } = require('../vectors')

const SEA_LEVEL = 63
const NO_GAME_MODE = 255
const STATUS_DEATH = 3
const STATUS_NOT_OPERATOR = 24

/** @type {import('../session').Mechanic} */
module.exports = session => {
  const { edition, settings } = session
  let joined = false
  /** The dimension of a spawn whose Teleported is still to come. @type {string | undefined} */
  let arrivingIn
  /** @type {object | undefined} */
  let worldSpawn

  /** @param {{dimension: string, game_mode: string, hashed_seed: string}} spawned */
  const worldStateOf = ({ dimension, game_mode: gamemode, hashed_seed: seed }) => ({
    dimension: edition.idIn('dimension_type', dimension),
    name: `minecraft:${dimension}`,
    hashedSeed: BigInt.asIntN(64, BigInt(`0x0${seed}`)),
    gamemode,
    previousGamemode: NO_GAME_MODE,
    isDebug: false,
    isFlat: false,
    portalCooldown: 0,
    seaLevel: SEA_LEVEL,
  })

  /** @param {ReturnType<worldStateOf>} worldState */
  function logIn(worldState) {
    session.write('login', {
      entityId: session.entity,
      isHardcore: false,
      worldNames: [worldState.name],
      maxPlayers: settings.max_players,
      viewDistance: settings.view_distance,
      simulationDistance: settings.view_distance,
      reducedDebugInfo: false,
      enableRespawnScreen: true,
      doLimitedCrafting: false,
      worldState,
      enforcesSecureChat: false,
    })
    joined = true
  }

  /** @param {{difficulty: string}} update */
  function sendDifficulty({ difficulty }) {
    session.write('difficulty', { difficulty, difficultyLocked: false })
  }

  /** @param {number} entityStatus */
  function sendStatus(entityStatus) {
    session.write('entity_status', { entityId: session.entity, entityStatus })
  }

  return {
    packets: {
      player_loaded: () => session.input('Loaded'),
      client_command({ actionId }) {
        if (actionId === 'perform_respawn') session.input('Respawn')
      },
    },
    updates: {
      Spawned(spawned) {
        session.entity = spawned.entity
        if (joined) session.write('respawn', { worldState: worldStateOf(spawned), copyMetadata: 0 })
        else logIn(worldStateOf(spawned))
        sendDifficulty(spawned)
        session.write('abilities', { flags: 0, flyingSpeed: 0.05, walkingSpeed: 0.1 })
        session.write('experience', { experienceBar: 0, level: 0, totalExperience: 0 })
        sendStatus(STATUS_NOT_OPERATOR)
        arrivingIn = `minecraft:${spawned.dimension}`
        if (!edition.has('playerLoadedPacket')) session.input('Loaded')
      },
      Teleported({ position }) {
        if (!arrivingIn) return
        const location = xyzOf(position.map(Math.floor))
        const globalPos = { dimensionName: arrivingIn, location }
        worldSpawn ??= { location, angle: 0, globalPos, yaw: 0, pitch: 0 }
        session.write('spawn_position', worldSpawn)
        session.write('game_state_change', { reason: 'level_chunks_load_start', gameMode: 0 })
        arrivingIn = undefined
      },
      DifficultyChanged: sendDifficulty,
      VitalsChanged({ health, food, saturation }) {
        session.write('update_health', { health, food, foodSaturation: saturation })
      },
      AirChanged({ ticks }) {
        const metadata = [edition.metadata('player', 'air_supply', 'int', ticks)]
        session.write('entity_metadata', { entityId: session.entity, metadata })
      },
      Died({ message: text }) {
        session.write('death_combat_event', { playerId: session.entity, message: nbtOf({ text }) })
        sendStatus(STATUS_DEATH)
      },
    },
  }
}
