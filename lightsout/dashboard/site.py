"""Writes the dashboard: a folder that holds all that its pages link to."""

import shutil
from pathlib import Path

from lightsout import store
from lightsout.dashboard import diagrams, formats, model, pages
from lightsout.proofs.engines import runner


def write(build: Path) -> Path:
    """Write the dashboard from the stored results, and return the path of its page."""
    summary, folder = model.gather(build), build / "dashboard"
    for part in ("evidence", "source"):
        shutil.rmtree(folder / part, ignore_errors=True)

    def put(name: str, text: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    links: dict[str, dict[str, str]] = {}
    for row in summary.rows:
        path, line = row.property.source.split(":")
        page = f"source/{path.replace('/', '.')}.html"
        if not (folder / page).exists():
            lines = store.source_file(path).read_text("utf-8").splitlines()
            put(page, pages.render("source.html.j2", path=path, lines=lines))
        links[row.property.name] = own = {"source": f"{page}#L{line}"}
        if row.result is None:
            continue
        # Browsers show a .txt file, but download a .log.
        for kind, name, suffix in [
            ("log", row.result.log, ".txt"),
            ("vcd", row.result.waveform, ""),
        ]:
            if (original := runner.folder_of(row.job, build) / name).is_file():
                own[kind] = f"evidence/{row.job.name}/{name}{suffix}"
                put(own[kind], original.read_text("utf-8"))
        if row.result.trace:
            own["diagram"] = f"evidence/{row.property.name}.svg"
            put(own["diagram"], diagrams.timing_diagram(row.result.trace))

    put("results.json", formats.as_json(summary))
    put("junit.xml", formats.as_junit(summary))
    put("summary.md", formats.as_markdown(summary))
    put(
        "index.html",
        pages.render(
            "index.html.j2",
            summary=summary,
            links=links,
            store=store,
            playable=(folder / "play").is_dir(),
        ),
    )
    return folder / "index.html"
