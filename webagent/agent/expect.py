"""What an `expect` may ask."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from webagent.errors import Stopped
from webagent.targets.data import fill, names_in, require_values

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[
    list[Text],
    BeforeValidator(
        lambda given: [given] if isinstance(given, str) else given, json_schema_input_type=str | list[str]
    ),
]
Order = Literal["ascending", "descending"]
State = Literal[
    "enabled", "disabled", "selected", "unselected", "checked", "unchecked", "expanded", "collapsed"
]


def _later(description: str) -> Any:
    """A key that version 1 lacked. Unless it is used it stays out of dumps, whose digests results hold."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class Checks(TypedDict, total=False):
    """The keywords of `tab.expect`."""

    text: str | list[str]
    absent: str | list[str]
    url: str
    field: str
    value: str
    count: int
    within: str
    column: str
    first: str
    last: str
    sorted: Order
    control: str
    state: State
    download: str
    wait: float


class Expect(BaseModel):
    """Checks, which must all hold."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    text: Texts = Field(default=[], description="What the page says.")
    absent: Texts = Field(default=[], description="What it does not say.")
    url: Text | None = Field(default=None, description="How its address ends; * is anything.")
    field: Text | None = Field(default=None, description="The label of a field.")
    value: str | None = Field(default=None, description="What that field, or each cell of the column, holds.")
    count: NonNegativeInt | None = Field(
        default=None, description="Of the text, or else of the items within."
    )
    within: Text | None = Field(
        default=None, description="The region, section or row that the checks are about."
    )
    wait: float | None = Field(
        default=None, ge=0, allow_inf_nan=False, description="Seconds to wait for them."
    )
    download: Text | None = _later(
        "The name of a downloaded file; * is anything. text, absent and count are about it."
    )
    column: Text | None = _later("The table column that the checks are about.")
    first: Text | None = _later("What the first item says.")
    last: Text | None = _later("What the last item says.")
    sorted: Order | None = _later("The order of the items.")
    control: Text | None = _later("The name of a button, field, tab or other control.")
    state: State | None = _later("The state of that control.")

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        given = self.given
        if len(given & {"field", "value"}) == 1 and (self.field or not self.column):
            raise ValueError("`field` and `value` go together, as in {field: Quantity, value: 2}")
        if len(given & {"control", "state"}) == 1:
            raise ValueError("`control` and `state` go together, as in {control: Save, state: disabled}")
        if "count" in given and not given & {"text", "within", "column"}:
            raise ValueError("`count` needs `text` to count, or `within` to count the items of")
        if self.has_order and not given & {"within", "column"}:
            raise ValueError("`first`, `last` and `sorted` need `within` or `column` to say of which items")
        if self.download and given - {"download", "text", "absent", "count"}:
            raise ValueError("`download` goes only with text, absent, count and wait")
        if not given - {"within", "column"}:
            raise ValueError(
                "`expect` checks nothing; give it text, absent, url, field and value, count, first, last, "
                "sorted, control and state, or download"
            )
        return self

    @property
    def given(self) -> set[str]:
        """Its keys, but for `wait`."""
        return self.model_dump(exclude_defaults=True).keys() - {"wait"}

    @property
    def has_order(self) -> bool:
        return bool(self.first or self.last or self.sorted)

    @classmethod
    def of(cls, checks: Checks) -> Self:
        try:
            return cls.model_validate(checks)
        except ValidationError as error:
            first = error.errors()[0]
            place = f"`{first['loc'][0]}`: " if first["loc"] else ""
            raise Stopped(place + first["msg"].removeprefix("Value error, ")) from error

    def filled(self, variables: Mapping[str, str]) -> Any:
        """As Checks. A variable's value is plain text: never a wildcard, and never the name of a region."""
        checks = self.model_dump(exclude_unset=True, exclude_none=True)
        require_values(str({key: wanted for key, wanted in checks.items() if key != "value"}), variables)
        escaped = {name: value.replace("*", "%2A") for name, value in variables.items()}
        if self.within and names_in(self.within) and self.within[0] not in '#"':
            checks["within"] = f'"{self.within}"'
        for key, wanted in checks.items():
            if isinstance(wanted, list):
                checks[key] = [fill(text, variables) for text in wanted]
            elif isinstance(wanted, str):
                checks[key] = fill(wanted, escaped if key in ("url", "download") else variables)
        return checks

    def __str__(self) -> str:
        checks = self.model_dump(exclude_defaults=True).items()
        return ", ".join(
            f"{key}: {', '.join(value) if isinstance(value, list) else value}" for key, value in checks
        )
