import pandas as pd
import pytest


def test_co2e_has_no_intensity_where_it_covers_fewer_units_than_co2(models):
    months = pd.DataFrame(
        [
            ("coal", "co2", 1000, 744),
            ("coal", "co2e", 1005, 744),
            ("unknown", "co2", 400, 744),
            ("unknown", "co2e", 400, 0),
        ],
        columns=["unit_id", "gas", "tonnes", "hours"],
    )
    shared = {"month": pd.Timestamp("2024-01-01"), "generation_mwh": 1000, "generation_hours": 744}
    months = months.assign(facility_id=months.unit_id, is_facility=False, is_in_record=True, **shared)

    totals = models.run("emission_totals", emission_months=months).query("period == 'year' and level != 'facility'")

    assert totals.set_index(["entity", "gas"]).tonnes_per_mwh.dropna().to_dict() == pytest.approx(
        {("coal", "co2"): 1, ("coal", "co2e"): 1.005, ("unknown", "co2"): 0.4, ("all", "co2"): 0.7}
    )
