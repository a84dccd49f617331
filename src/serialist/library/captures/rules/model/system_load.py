"""What the system tells of its battery, heat and memory. Where it tells nothing, all is taken to be well."""

from dataclasses import dataclass

_LOW_BATTERY_PERCENT = 20
_HOT_CELSIUS = 90
_SHORT_MEMORY_SHARE = 0.03


@dataclass(frozen=True, slots=True)
class Strain:
    is_saving_power: bool = False
    is_hot: bool = False
    is_short_of_memory: bool = False


def strain() -> Strain:
    import psutil  # Heavy: rarely needed.

    try:
        # Not every system has these sensors, and psutil leaves the functions out there.
        battery = getattr(psutil, "sensors_battery", lambda: None)()
        sensors = [sensor for chip in getattr(psutil, "sensors_temperatures", dict)().values() for sensor in chip]
        memory = psutil.virtual_memory()
    except (OSError, ValueError, psutil.Error):
        return Strain()
    return Strain(
        battery is not None and battery.power_plugged is False and battery.percent <= _LOW_BATTERY_PERCENT,
        any(sensor.current >= (sensor.high or _HOT_CELSIUS) for sensor in sensors),
        memory.available < _SHORT_MEMORY_SHARE * memory.total,
    )
