"""Whole runs: where the work is done, and where its results go."""


def test_one_process_two_and_a_cluster_agree(project, cluster):
    def run(name, **resources):
        project.run(name, cache=f"{name}-cache", **resources)
        return project.read(f"{name}/events.jsonl")

    project.edit("flood.ie", "parse: 0", "parse: 0.5")
    alone = run("alone")
    assert "Eskerby Rescue" in alone
    assert run("local", workers=2) == alone
    assert run("cluster", scheduler=cluster.address) == alone


def test_two_specs_of_one_name_are_refused_before_either_is_run(project):
    status, printed = project.command("run", "flood.ie", "other/flood.ie")
    assert status == 1 and "two specs are named `flood`" in printed, printed
    assert not (project.folder / "out").exists()
