"""Packaging, and the Mac's side of installing. tests/excel/test_wine.py has Windows."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import xlwings

from nb_xl import cli
from nb_xl.excel import doctor, install, places
from tests.conftest import ROOT, needs

WORKBOOKS = (places.ADDIN, places.TEMPLATE)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_elsewhere_and_carries_both_workbooks(tmp_path, route):
    needs(shutil.which("git"), "git")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    if route == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        [package] = tmp_path.glob("*.whl")
    else:
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m."],
        ):
            run("git", *words, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--ignore-installed", "--prefix", tmp_path / "prefix", package)
    shutil.rmtree(source)
    [site] = {path.parent for path in (tmp_path / "prefix").rglob("nb_xl-*.dist-info")}

    script = "import nb_xl.cli as c, nb_xl.excel.places as p; c.main(['demo']); print(c.__file__)\n"
    script += f"for name in {WORKBOOKS}: open(name, 'wb').write(p.shipped(name))"
    said = run(
        sys.executable,
        "-Xutf8",
        "-c",
        script,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        encoding="utf-8",
    )

    assert str(site) in said
    assert len(list(tmp_path.glob("朴素贝叶斯分析结果_*/*.xlsx"))) == 1
    assert all((tmp_path / name).read_bytes() == (ROOT / name).read_bytes() for name in WORKBOOKS)


@pytest.fixture
def mac(tmp_path, monkeypatch):
    """A home folder, and our code believing that it runs on a Mac, in the installer's environment."""
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    system = type(
        "Mac", (), {"platform": "darwin", "prefix": tmp_path / ".nb_xl" / "env", "executable": "", "version": "3.12"}
    )
    for module in (install, places, doctor):
        monkeypatch.setattr(module, "sys", system)
    return tmp_path


def test_on_a_mac_install_doctor_and_uninstall(mac, monkeypatch, capsys):
    script = places.mac_script(xlwings.__version__)
    blocked = set()
    monkeypatch.setattr(doctor, "_is_blocked", blocked.__contains__)
    assert cli.main(["doctor"]) == 1

    assert cli.main(["install"]) == cli.main(["install"]) == cli.main(["doctor"]) == 0

    assert b"VbaHandler" in script.read_bytes()
    blocked.add(places.template())
    assert cli.main(["doctor"]) == 1
    assert "解除锁定" in capsys.readouterr().out
    cli.main(["uninstall"])
    assert {path for path in mac.rglob("*") if path.is_file()} == {script, places.template()}


def test_outside_the_installers_environment_install_is_refused(capsys):
    assert cli.main(["install"]) == 2
    assert "install.bat" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="a shell script")
def test_the_macs_scripts_make_the_environment_once_take_a_mirror_and_remove_it(tmp_path):
    """Python here only notes what it is asked, and copies itself when asked for an environment."""
    python, home = tmp_path / "python", tmp_path / "张 三"
    python.write_text(
        f'#!/bin/bash\necho "$*" >>"{tmp_path}/asked"\n[ "$3" != venv ] || install -D "$0" "$5/bin/python"\n'
    )
    python.chmod(0o755)
    folder = shutil.copytree(ROOT / "install", tmp_path / "我的 下载" / "install")
    (folder / "mirror.txt").write_text("https://mirror.example.invalid/simple\r\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "NB_XL_PYTHON": str(python)}

    for script in ("install", "install", "uninstall"):
        run(folder / f"{script}.command", env=environment)

    asked = [line.split()[2:4] for line in (tmp_path / "asked").read_text().splitlines() if " -m " in line]
    each_time = [["pip", "install"], ["nb_xl", "install"], ["nb_xl", "doctor"]]
    assert asked == [["venv", "--clear"], *each_time, *each_time, ["nb_xl", "uninstall"]]
    assert "--index-url https://mirror.example.invalid/simple " in (tmp_path / "asked").read_text()
    assert not (home / ".nb_xl").exists()


def test_the_doctor_names_a_library_that_does_not_load(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "noto_cjk_sans_otc", None)

    assert cli.main(["doctor"]) == 1
    assert "noto_cjk_sans_otc" in capsys.readouterr().out
