"""What `panel serve episodes/` runs, once for each visitor."""

import sys
from pathlib import Path

# A checkout works without being installed. The server undoes this when the script ends.
sys.path.insert(0, str(Path(__file__).parent.parent))

from app.host.server import serve
from app.site import typeface
from app.site.results import Wanted, share_on_server
from episodes import CATALOGUE

for placed in serve(CATALOGUE, typeface=typeface.for_server()):
    share_on_server(CATALOGUE, Wanted(placed.name, placed.start))
