from datetime import date
from typing import Any

from django import forms

from sumeboard.spend.periods import Period
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled


class DayInput(forms.DateInput):
    input_type = "date"


class PeriodForm(Styled, forms.Form):
    start = forms.DateField(label="From", widget=DayInput(format="%Y-%m-%d"))
    end = forms.DateField(label="To", widget=DayInput(format="%Y-%m-%d"))

    period: Period

    @staticmethod
    def month_of(day: date) -> dict[str, Any]:
        month = Period.month_of(day)
        return {"start": month.start, "end": month.end}

    def clean(self) -> None:
        if not self.errors:
            with faults_shown_on(self):
                self.period = Period.asked(start=self.cleaned_data["start"], end=self.cleaned_data["end"])
