"""What the tests of the notation share."""
import json


def run(build, program, data=b"", *options, status=0, **more):
    """Runs a program on `data`, and returns the finished process."""
    data = data.encode() if isinstance(data, str) else data
    return build.run("strm", "run", *options, "-e", program, input=data, status=status, **more)


def lines(build, program, data=b"", *options, **more):
    return run(build, program, data, *options, **more).stdout.decode().splitlines()


def run_file(build, tmp_path, program, *options, **more):
    """For a program that is too long, or too odd, to be an argument."""
    path = tmp_path / "program.strm"
    path.write_bytes(program.encode() if isinstance(program, str) else program)
    return build.run("strm", "run", *options, path, **more)


def run_pipelines(build, tmp_path, pipelines, **more):
    """Runs many pipelines in one process, and returns the lines that each has sent."""
    run_file(build, tmp_path, "\n".join(f'{{->\n{pipeline} | fwrite("{number}")\n}}()'
                                        for number, pipeline in enumerate(pipelines)),
             cwd=tmp_path, **more)
    return [(tmp_path / str(number)).read_text().splitlines() for number in range(len(pipelines))]


def quoted(text):
    return json.dumps(text, ensure_ascii=False)
