"""Install uv into .tools, with nothing but the standard library to start from."""

import re
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

TOOLS = Path(".tools")
INSTALL = ["install", "--quiet", "--disable-pip-version-check", "uv>=0.9"]

has_pip = subprocess.run([sys.executable, "-m", "ensurepip", "--version"], capture_output=True)
venv.create(TOOLS, with_pip=has_pip.returncode == 0, symlinks=True)
python = TOOLS / "bin" / "python"
if has_pip.returncode == 0:
    subprocess.run([python, "-m", "pip", *INSTALL], check=True)
else:
    # Debian and Ubuntu leave pip out of python3. It can run from its wheel, which the lock names.
    wheel = r'url = "(\S+/pip-[^/]+\.whl)", hash = "sha256:(\w+)"'
    url, checksum = re.findall(wheel, Path("uv.lock").read_text(encoding="utf-8"))[0]
    with urlopen(url, timeout=60) as reply, TemporaryDirectory() as folder:
        pip = Path(folder, "pip.whl")
        pip.write_bytes(reply.read())
        if sha256(pip.read_bytes()).hexdigest() != checksum:
            sys.exit(f"{url} arrived damaged; try again")
        subprocess.run([python, pip / "pip", *INSTALL], check=True)
