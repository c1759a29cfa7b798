"""Words planted in the world, and who may ever be shown each."""

import io
import zipfile

from .viewers import WHO

MARKERS = {
    "schedule": "xxgroupname xxfocuspaper xxnote xxleadername",
    "blog": "xxopenpost xxopencomment xxopenclaim xxopenfile xxopentag xxopensummary",
    "members": """
        xxgrouppost xxgrouptitle xxgrouptag xxgroupgist xxgrouppaper xxgroupfile xxundergrouppost
        xxoldreading xxoldpost xxoldcomment xxoldclaim xxoldpaper xximported
        xxcalllink xxplacelink xxuploadedpaper xxreadingfile xxsuggestion xxquietname xxawaited
    """,
    "wrote-first": "xxheldpost xxheldgist xxheldquestion xxheldfile xxunderheldpost",
    "leader": "xxsummarydraft",
    "admin": "xxpeeraddress xxinvitedaddress xxapplicant xxjoinkey xxblogfile",
    "author+admin": "xxremoved xxmemberaddress",
    "author-only": """
        xxdraft xxhistory xxtrashedpost xxtrashedcomment xxunpublished xxloosefile
        xxfeedkey xxcalendarkey xxtokenname
    """,
    "other-admin": "xxothergroup",
    "nobody": "xxwebhook xxinvitationkey xxpasswordhash",
}
AUDIENCES = {marker: WHO[who] for who, markers in MARKERS.items() for marker in markers.split()}


def markers_for(viewer, privacy):
    return {marker for marker, who in AUDIENCES.items() if who.admits(viewer, privacy)}


def markers_in(text):
    # A calendar folds its long lines, even inside a word.
    text = text.replace("\r\n ", "").lower()
    return {marker for marker in AUDIENCES if marker in text}


def text_of(response):
    """Headers and body, with a zip unpacked."""
    body = response.getvalue()
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"\n".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{response.headers}\n{body.decode(errors='replace')}"
