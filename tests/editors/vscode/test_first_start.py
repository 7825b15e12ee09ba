import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode.cases import PASSING
from tests.editors.vscode.window import eventually, write_files

INSTALL_SECONDS = 300


def test_from_no_python_to_a_passing_case(launch, tmp_path):
    project, programs, wheels = tmp_path / "project", tmp_path / "bin", tmp_path / "wheels"
    write_files(project, {"casefile.yaml": "command: /bin/echo\n", "a.case.yaml": PASSING})
    programs.mkdir()
    env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_CONFIG_FILE": "/dev/null"}
    storage = tmp_path / "data/User/globalStorage/casefile-lsp.casefile"

    def copies():
        return {marker.parent for marker in storage.glob("server-*/finished")}

    with launch(tmp_path, project, path=[programs], env=env) as window:

        def answer(question, button):
            toast = window.notification(question)
            toast.get_by_role("button", name=button, exact=True).click(
                timeout=INSTALL_SECONDS * 1000
            )

        expect(window.notification("needs Python 3.11 or newer")).to_be_visible()
        (programs / "python3").symlink_to(Path(sys.executable).resolve())
        answer("needs Python 3.11 or newer", "Try Again")

        # pip finds no dependencies yet, and the failed attempt leaves nothing behind.
        answer("needs its language server", "Install")
        failure = window.notification("could not be installed")
        expect(failure).to_be_visible(timeout=INSTALL_SECONDS * 1000)
        assert list(storage.iterdir()) == []

        [carried] = tmp_path.glob("extensions/*/out/server/*.whl")
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", wheels, carried]
        subprocess.run(download, check=True)
        answer("could not be installed", "Try Again")
        [first] = eventually(copies, INSTALL_SECONDS)
        window.open("a.case.yaml")
        window.lens("Run").click()
        expect(window.lens("passed")).to_be_visible()

        # An install that was cut short before its last step does not count.
        (first / "finished").rename(first / "unfinished")
        window.command("Casefile: Restart Server")
        expect(window.notification("needs its language server")).to_be_visible()
        (first / "unfinished").rename(first / "finished")

        # A new wheel is installed without asking again.
        with zipfile.ZipFile(carried, "a") as wheel:
            wheel.comment = b"a later build"
        window.command("Casefile: Restart Server")
        [second] = eventually(lambda: copies() - {first}, INSTALL_SECONDS)
        window.expect_summary("Ready")
        eventually(lambda: f"using {second}" in window.log())
