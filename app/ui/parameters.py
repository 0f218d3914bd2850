"""A setting's one declaration, as a parameter."""

from typing import Any

import param

from sim.settings import Setting


class WithParameters(param.parameterized.ParameterizedMetaclass):
    """Gives a class a parameter for each setting that it has `declared`."""

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        for name, setting in vars(cls).get("declared", {}).items():
            cls.param.add_parameter(name, _parameter(setting))


def _parameter(setting: Setting) -> param.Parameter[Any]:
    shared: dict[str, Any] = {
        "default": setting.default,
        "label": setting.label,
        "doc": setting.help,
    }
    match setting.kind:
        case "whole":
            return param.Integer(bounds=(int(setting.low), int(setting.high)), **shared)
        case "number":
            return param.Number(bounds=(setting.low, setting.high), **shared)
        case "switch":
            return param.Boolean(**shared)
        case "choice":
            labelled = {label: value for value, label in setting.options.items()}
            is_whole = len(labelled) == len(setting.options)  # not if two share a label
            return param.Selector(objects=labelled if is_whole else [*setting.options], **shared)
    return param.String(**shared)
