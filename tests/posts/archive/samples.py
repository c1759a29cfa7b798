"""Small exports in the shapes that Blogger and WordPress write. Everyone in them is invented."""

import io
import zipfile
from xml.sax.saxutils import escape

BLOG = "tag:blogger.com,1999:blog-7"


def classic(*entries):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom"'
        ' xmlns:thr="http://purl.org/syndication/thread/1.0"'
        ' xmlns:gd="http://schemas.google.com/g/2005"'
        ' xmlns:blogger="http://schemas.google.com/blogger/2018">'
        f"<id>{BLOG}</id>{''.join(entries)}</feed>"
    ).encode()


takeout = classic


def entry(
    id, extra, *, title="", html="Text", author="Zoë Adler", date="2011-03-03T10:00:00-05:00"
):
    return (
        f"<entry><id>{BLOG}.post-{id}</id><published>{date}</published>{extra}"
        f"<title>{escape(title)}</title><content type='html'>{escape(html)}</content>"
        f"<author><name>{author}</name><blogger:type>BLOGGER</blogger:type></author></entry>"
    )


def classic_entry(id, kind="post", extra="", **fields):
    category = (
        '<category scheme="http://schemas.google.com/g/2005#kind"'
        f' term="http://schemas.google.com/blogger/2008/kind#{kind}"/>'
    )
    return entry(id, category + extra, **fields)


def classic_comment(id, post, extra="", **fields):
    return classic_entry(
        id, "comment", f'<thr:in-reply-to ref="{BLOG}.post-{post}"/>{extra}', **fields
    )


def takeout_entry(id, kind="POST", status="LIVE", extra="<blogger:trashed/><category/>", **fields):
    state = f"<blogger:type>{kind}</blogger:type><blogger:status>{status}</blogger:status>"
    return entry(id, state + extra, **fields)


def takeout_comment(id, post, status="LIVE", reply_to=None, **fields):
    extra = f"<blogger:parent>{BLOG}.post-{post}</blogger:parent>"
    if reply_to:
        extra += f"<blogger:inReplyTo>{BLOG}.post-{reply_to}</blogger:inReplyTo>"
    return takeout_entry(id, "COMMENT", status, extra, **fields)


def wxr(*items, namespace="http://wordpress.org/export/1.2/"):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><rss version="2.0" xmlns:wp="{namespace}"'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/"'
        ' xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"'
        ' xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><link>https://lab.example</link>'
        "<wp:author><wp:author_login>zoe</wp:author_login>"
        "<wp:author_display_name>Zoë Adler</wp:author_display_name></wp:author>"
        f"{''.join(items)}</channel></rss>"
    ).encode()


def item(id, extra="", *, title="A title", html="Text", author="zoe", **wp):
    wp = {"post_type": "post", "status": "publish", "post_date_gmt": "2011-03-03 15:00:00"} | wp
    return (
        f"<item><title>{escape(title)}</title><link>https://lab.example/post-{id}/</link>"
        f"<dc:creator>{author}</dc:creator><guid>https://lab.example/?p={id}</guid>"
        f"<content:encoded><![CDATA[{html}]]></content:encoded><excerpt:encoded/>"
        f"<wp:post_id>{id}</wp:post_id>{_wp_fields(wp)}{extra}</item>"
    )


def comment(id, **wp):
    wp = {"author": "Ravi Nair", "content": "Agreed", "approved": "1", "parent": 0} | wp
    wp = {"id": id, "date_gmt": "2011-03-04 09:00:00"} | wp
    return f"<wp:comment>{_wp_fields(wp, 'comment_')}</wp:comment>"


def _wp_fields(fields, prefix=""):
    return "".join(
        f"<wp:{prefix}{name}><![CDATA[{value}]]></wp:{prefix}{name}>"
        for name, value in fields.items()
    )


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
