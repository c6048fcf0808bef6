from tests.admin.contents import NOISE, advertised


def stored_packs(server):
    root = server.data_dir / "objects"
    return sorted(path.relative_to(root).as_posix() for path in root.glob("git/*/*"))


def test_compact_leaves_one_pack_for_each_repository(filled, git):
    server, _ = filled
    before = advertised(server, git)
    server.admin("compact")
    keys = [key for (key,) in server.sql("SELECT object_key FROM git_log_entry")]
    replaced = [
        key for (key,) in server.sql("SELECT object_key FROM storage_garbage WHERE is_retired")
    ]
    assert (len(keys), sorted(keys + replaced)) == (2, stored_packs(server))
    assert advertised(server, git) == before
    assert (git.clone(server.git_url("/project/app"), "app").path / "noise").read_bytes() == NOISE


def test_remove_import_runs_to_the_end_whatever_the_budget(lab, filled, git):
    server, _ = filled
    stopped = lab.server({"monorepo": {"sweep_budget": 1}}, beside=server, start=False)
    refused = stopped.admin("remove-import", "/project/app", check=False)
    assert (refused.returncode, "IMPORT_REPO_PATH_INVALID" in refused.stderr) == (1, True)
    assert "not UTF-8" in stopped.admin("remove-import", "/third-party/\udcff", check=False).stderr

    assert stopped.admin("remove-import", "/third-party/lib").stdout.startswith("Removed")
    assert all(key.startswith("git/0/") for key in stored_packs(server))
    assert git.run("ls-remote", server.git_url("/third-party/lib")).returncode != 0
    assert "no imported repository" in stopped.admin("remove-import", "/third-party/lib").stdout
