"""The tool for lamps and the time of day."""

import re
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import BeforeValidator, Field, model_validator

from scenewright.core.colors import parse_color
from scenewright.core.errors import Refused, did_you_mean, quoted
from scenewright.core.rotations import normalize_degrees
from scenewright.core.words import folded, listed
from scenewright.reflection.calls import Call, invoke
from scenewright.reflection.structs import linear_color, rotator
from scenewright.render.skies.store import BUILT_IN, MOST_SEED, PLAIN
from scenewright.scene.daylight import SUNRISE, SUNSET, daylight
from scenewright.scene.records import Actor, LightComponent
from tools.arguments import Color, Things, at_least_one
from tools.context import Context
from tools.editing import path_of, while_movable
from tools.registry import Example, Outcome, tool
from tools.skies import set_sky, set_time
from tools.values import NUMBER_OR_TEXT, Number, Strict, not_boolean

HOURS = {"dawn": 6.0, "sunrise": 6.5, "morning": 8.5, "day": 11.0, "daytime": 11.0, "noon": 12.0, "midday": 12.0}
HOURS |= {"afternoon": 15.5, "golden hour": 18.0, "evening": 18.5, "sunset": 18.75, "dusk": 19.25, "night": 23.0}
HOURS |= {"midnight": 0.0}
KELVINS = {"candle": 1900.0, "warm": 2700.0, "neutral": 4200.0, "daylight": 5600.0, "cool": 7000.0}
# In reciprocal megakelvins, in which equal steps look equal.
_SHIFTS = {"warmer": 70.0, "cooler": -70.0}


def hour_of(value: Any) -> Any:
    if not isinstance(not_boolean(value), str):
        return value
    if (text := folded(value).replace("nighttime", "night").removesuffix(" time")) in HOURS:
        return HOURS[text]
    if clock := re.fullmatch(r"(\d{1,2}(?:\.\d+)?)(?::([0-5]\d))? ?(?:([ap])\.?m\.?)?", text):
        hour = float(clock[1]) + int(clock[2] or 0) / 60
        if not clock[3] or hour < 13:
            return hour % 12 + (12 if clock[3] == "p" else 0) if clock[3] else hour
    hint = did_you_mean(value, HOURS, 'Give an hour such as 18.5 or "6:30 pm", or a word such as "evening".')
    raise ValueError(f"{quoted(value)} is not a time of day.{hint}")


def _warmth(value: Any) -> Any:
    if isinstance(not_boolean(value), str):
        text = folded(value)
        if text in _SHIFTS:
            return text
        value = KELVINS.get(text, text.removesuffix("k"))
    try:
        if 1000 <= float(value) <= 15_000:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"give 1000 to 15000 kelvin, or {listed([*KELVINS, *_SHIFTS], 'or')}, not {quoted(value)}")


_OF_THE_SKY = ("sky", "sky_turn", "sky_seed")


class Light(Strict):
    target: Things | None = Field(None, description="A lamp, a light, the sun or the sky. Left out, it is every lamp.")
    on: bool | None = None
    factor: Annotated[Number, Field(gt=0, le=1000)] | None = Field(None, description="2 is brighter; 0.5 is dimmer.")
    intensity: Annotated[Number, Field(ge=0, le=1e7)] | None = Field(None, description="Lumens; lux for the sun.")
    temperature: Annotated[float | str, BeforeValidator(_warmth), NUMBER_OR_TEXT] | None = Field(
        None, description=f"Kelvin, or {listed([*KELVINS, *_SHIFTS], 'or')}."
    )
    color: Color | None = None
    time: Annotated[float, Field(ge=0, le=24), BeforeValidator(hour_of), NUMBER_OR_TEXT] | None = Field(
        None, description=f"Sets the sun and sky: an hour from 0 to 24, or {listed(HOURS, 'or')}."
    )
    sky: Annotated[str, Field(max_length=200)] | None = Field(
        None, description=f"{', '.join(BUILT_IN)}, {PLAIN[0]}, or an imported panorama's name."
    )
    sky_turn: Annotated[Number, Field(ge=-360, le=360)] | None = Field(None, description="Degrees, with its sun.")
    sky_seed: Annotated[int, Field(ge=0, le=MOST_SEED), BeforeValidator(not_boolean)] | None = None

    @model_validator(mode="after")
    def _something(self) -> "Light":
        at_least_one(self, "on", "factor", "intensity", "temperature", "color", "time", *_OF_THE_SKY)
        if self.factor and self.intensity is not None:
            raise ValueError("Give a factor or an intensity, but not both")
        return self


@tool(
    Example("switch the desk lamp off", {"target": "desk lamp", "on": False}),
    Example("it is too dark in here", {"factor": 2}),
    Example("make it sunrise", {"time": "sunrise"}),
)
def light(context: Context, args: Light) -> Outcome:
    """Switches, dims or tints lights, or sets the time of day or the sky."""
    subjects: list[str] = []
    headline = ""
    if any(getattr(args, name) is not None for name in _OF_THE_SKY):
        subjects, headline = set_sky(context, args.sky, args.sky_turn, args.sky_seed, args.time)
    elif args.time is not None:
        subjects = _turn_sun(context, args.time) if context.engine.level else set_time(context, args.time)
        hour, minute = divmod(round(args.time * 60), 60)
        headline = f"Set the sun{'' if context.engine.level else ' and sky'} to {hour % 24}:{minute:02}."
    if args.model_fields_set - {"time", "target", *_OF_THE_SKY}:
        actors = _lit(context, args.target)
        calls = [call for actor in actors for each in actor.lights for call in _adjusted(actor, each, args)]
        context.engine.submit(calls)
        if not headline:
            subjects = [actor.id for actor in actors]
    return Outcome(subjects=tuple(subjects), headline=headline)


def _lit(context: Context, target: str | list[str] | None) -> list[Actor]:
    named = context.actors(target) if target else []
    if actors := [actor for actor in named if actor.lights]:
        return actors
    if any(context.geometry.role(actor) not in ("floor", "ground") for actor in named):  # That is, "the room".
        raise Refused(f"The {named[0].label} gives no light. Name a lamp, a light or the sun.")
    every = [actor for actor in context.draft.snapshot if actor.lights]
    if not every:
        raise Refused("The scene has no light. Add a lamp, or set a time of day.")
    return [actor for actor in every if actor.lights[0].kind not in ("directional", "sky")] or every


def _adjusted(actor: Actor, lamp: LightComponent, args: Light) -> list[Call]:
    path, calls = path_of(actor, lamp), []
    brighter = (args.factor or 0) > 1 or bool(args.intensity)
    if args.on is not None or (brighter and not lamp.visible):
        calls.append(invoke(path, "SetVisibility", bNewVisibility=args.on is not False))
    if args.factor or args.intensity is not None:
        intensity = min(lamp.intensity * args.factor if args.factor else _in_own_units(lamp, args.intensity or 0), 1e7)
        calls.append(invoke(path, "SetIntensity", NewIntensity=intensity))
    if args.temperature and lamp.kind != "sky":
        kelvin = args.temperature
        if isinstance(kelvin, str):
            mireds = 1e6 / (lamp.temperature if lamp.use_temperature else 6500) + _SHIFTS[kelvin]
            kelvin = round(min(max(1e6 / max(mireds, 1), 1000), 15_000), -1)
        calls += [
            invoke(path, "SetTemperature", NewTemperature=kelvin),
            invoke(path, "SetUseTemperature", bNewValue=True),
        ]
    if args.color or args.temperature:
        calls.append(invoke(path, "SetLightColor", NewLightColor=linear_color(parse_color(args.color or "white"))))
    if args.color and not args.temperature and lamp.kind != "sky":  # Blue through a warm filter would be murky.
        calls.append(invoke(path, "SetUseTemperature", bNewValue=False))
    return while_movable(actor, calls, lamp)


def _in_own_units(lamp: LightComponent, lumens: float) -> float:
    if lamp.kind in ("directional", "sky") or lamp.units == "Lumens":
        return lumens
    return replace(lamp, intensity=lumens, units="Lumens").candelas() / replace(lamp, intensity=1.0).candelas()


def _turn_sun(context: Context, hour: float) -> list[str]:
    """A level's exposure and atmosphere are made for its own intensities, so there the sun only moves."""
    sun = next((actor for actor in context.draft.snapshot if actor.class_name == "DirectionalLight"), None)
    if sun is None:
        raise Refused("This level has no DirectionalLight to be its sun. Add one in Unreal.")
    pitch, yaw, _ = daylight(hour).sun_rotation
    # By night that is where the moon is, and the sun stands opposite, below the horizon.
    turned = (pitch, yaw, 0.0) if SUNRISE - 0.5 < hour < SUNSET + 0.5 else (-pitch, normalize_degrees(yaw + 180), 0.0)
    context.engine.submit(while_movable(sun, [invoke(sun.id, "K2_SetActorRotation", NewRotation=rotator(turned))]))
    return [sun.id]
