"""When rain and thunder come and go."""

import random

CALM_TICKS = (12_000, 180_000)
SPELL_TICKS = {"rain": (12_000, 24_000), "thunder": (3_600, 15_600)}


class Climate:
    """Rain and thunder each turn on and off by their own timer. Thunder shows only during rain."""

    def __init__(self, seed: int) -> None:
        # Its own dice, so that a seed has the same weather whatever the players do.
        self.rng = random.Random(f"weather {seed}")
        self.on = dict.fromkeys(SPELL_TICKS, False)
        self.turns_at = {kind: self.rng.randint(*CALM_TICKS) for kind in SPELL_TICKS}
        self.ticks = 0

    @property
    def weather(self) -> str:
        return "clear" if not self.on["rain"] else "thunder" if self.on["thunder"] else "rain"

    def tick(self) -> None:
        self.ticks += 1
        for kind, tick in self.turns_at.items():
            if tick <= self.ticks:
                self._set(kind, on=not self.on[kind])

    def force(self, weather: str, ticks: int | None) -> None:
        """As the weather command does it: both timers end together."""
        ticks = ticks or self.rng.randint(*SPELL_TICKS.get(weather, CALM_TICKS))
        self.on = {"rain": weather != "clear", "thunder": weather == "thunder"}
        self.turns_at = dict.fromkeys(SPELL_TICKS, self.ticks + ticks)

    def clear_up(self) -> None:
        for kind in SPELL_TICKS:
            self._set(kind, on=False)

    def _set(self, kind: str, *, on: bool) -> None:
        self.on[kind] = on
        self.turns_at[kind] = self.ticks + self.rng.randint(
            *(SPELL_TICKS[kind] if on else CALM_TICKS)
        )
