"""Where the work is done makes no difference to a whole run."""

import subprocess
import sys


def test_one_process_two_and_a_cluster_agree(tmp_path, cluster):
    def run(name, *options):
        command = [sys.executable, "-m", "ietool", "run", "planecrash", "--out", name, *options]
        subprocess.run([*command, "--cache", f"{name}-cache"], cwd=tmp_path, check=True)
        return (tmp_path / name / "events.jsonl").read_text(encoding="utf-8")

    alone = run("alone", "--workers", "1")
    assert "Armavia" in alone
    assert run("local", "--workers", "2") == alone
    assert run("cluster", "--scheduler", cluster.address) == alone
