from stackhouse_ml.monitoring.checks import CHECKS, check_monitors
from stackhouse_ml.tables import to_arrow


def model(dbt, session):
    moments = dbt.ref("monitor_moments")
    return to_arrow(check_monitors(moments.df()), CHECKS)
