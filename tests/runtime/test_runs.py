"""Where the work is done makes no difference to a whole run."""


def test_one_process_two_and_a_cluster_agree(project, cluster):
    def run(name, **resources):
        project.run(name, cache=f"{name}-cache", **resources)
        return project.read(f"{name}/events.jsonl")

    alone = run("alone")
    assert "Eskerby Rescue" in alone
    assert run("local", workers=2) == alone
    assert run("cluster", scheduler=cluster.address) == alone
