"""Write a Study's result folder: the charts, the model and the workbook."""

from dataclasses import dataclass, replace
from pathlib import Path

from nb_xl.messages import Speaker
from nb_xl.model import shelf
from nb_xl.progress import Progress
from nb_xl.reporting import data_sheets, result_sheets
from nb_xl.reporting.charts import study_charts
from nb_xl.reporting.extra_charts import extra_charts
from nb_xl.reporting.extra_sheets import extra_sheets
from nb_xl.reporting.figure import save_charts
from nb_xl.reporting.output import result_folder
from nb_xl.reporting.repro import write_reproduction
from nb_xl.reporting.sheet import Sheet
from nb_xl.reporting.summary import summary_sheet
from nb_xl.reporting.xlsx import write_workbook
from nb_xl.study.study import Study


@dataclass(frozen=True)
class Report:
    folder: Path
    workbook: Path
    stamp: str
    sheets: list[Sheet]
    """Those of the workbook, without the models' sheet."""
    entry: shelf.Entry


def write_report(study: Study, source: str, parent: Path, progress: Progress) -> Report:
    """`source` tells the reader where the data came from. The result folder is made in `parent`."""
    say = Speaker(study.settings.lang)
    entry = shelf.entry_for(study.settings.model_name or study.table.records.sheet or study.model.target, study.model)
    with result_folder(parent, say) as folder:
        progress.stage("write")
        charts = [*study_charts(study, say), *extra_charts(study, say)]
        (folder.draft / "model.json").write_text(entry.text, encoding="utf-8")

        def drawn_charts() -> Sheet:
            save_charts(progress.through("charts", charts), folder.draft)
            return result_sheets.charts_sheet(charts, say)

        def traced_settings() -> Sheet:
            return result_sheets.settings_sheet(study, write_reproduction(study, folder.draft, folder.stamp, say), say)

        name = f"{folder.path.name}.xlsx"
        *sheets, _ = write_workbook(
            [
                summary_sheet(study, source, folder.path, say),
                data_sheets.raw_sheet(study, say),
                data_sheets.processed_sheet(study, say),
                result_sheets.metrics_sheet(study, say),
                data_sheets.predictions_sheet(study, say),
                result_sheets.confusion_sheet(study, say),
                result_sheets.class_report_sheet(study, say),
                drawn_charts,
                traced_settings,
                *extra_sheets(study, say),
                replace(result_sheets.shelf_sheet([entry], say), hidden=True),
            ],
            folder.draft / name,
            folder.draft,
        )
    return Report(folder.path, folder.path / name, folder.stamp, sheets, entry)
