"""What a project stores about how its text is read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    language: str = "en"
    value_lists: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(**data)

    def with_value_lists(self, value_lists: Mapping[str, Mapping[str, Sequence[str]]]) -> Self:
        added = {name: {value: list(forms) for value, forms in values.items()} for name, values in value_lists.items()}
        return replace(self, value_lists=self.value_lists | added)
