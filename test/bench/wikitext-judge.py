"""Judges the scanner and its edits with mwparserfromhell. Reads a JSON list on standard input and prints one."""
import hashlib
import html
import json
import re
import sys
from collections import defaultdict

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, Tag, Template

CITATION = re.compile(r"cit[ea] |citation$|citeweb|internetquelle|lien web|article$|ouvrage$"
                      r"|citar |citeer |cytuj|(webb|tidnings|bok|tidskrifts)ref$|книга$|статья$|استشهاد|مرجع |chú thích")
DEAD = re.compile(r"dead[ -]?link|broken ?link|toter link|lien brisé|enlace roto|collegamento interrotto|dode link"
                  r"|martwy link|ligação inativa|död länk|недоступн|リンク切れ|وصلة مكسورة|liên kết hỏng")
NOTE = re.compile(r"webarchive?$|wayback$|lien archive$")
ARCHIVE_HOST = re.compile(r"//[^/]*(archive\.(org|is|ph|today)|webcitation|webarchive|perma\.cc|archive-it|ghostarchive|wikiwix)")
EXTERNAL = re.compile(r"external links|weblinks|liens externes|enlaces externos|collegamenti esterni|externe link|linki zewnętrzne"
                      r"|ligações externas|externa länkar|ссылки|посилання|外部|خارجية|εξωτερικοί|liên kết ngoài", re.I)
LINK = ["chapter-url", "chapterurl", "contribution-url", "url", "URL", "lire en ligne", "ссылка", "مسار", "المسار", "1"]
COPY = ["archive-url", "archiveurl", "archiv-url", "urlarchivo", "urlarchivio", "archiefurl", "archiwum", "arquivourl",
        "arkivurl", "архив", "url-архіву", "مسار أرشيف", "مسار الأرشيف", "url lưu trữ"]
DATE = ["archive-date", "archivedate", "archiv-datum", "fechaarchivo", "dataarchivio", "archiefdatum",
        "zarchiwizowano", "arquivodata", "arkivdatum", "архив дата", "дата-архіву", "تاريخ أرشيف", "تاريخ الأرشيف",
        "ngày lưu trữ"]
STATUS = ["url-status", "offline", "brisé le", "archiv-bot", "deadurl", "dead-url", "urlmuerta", "urlmorto", "dodeurl",
          "urlmorta", "deadlink", "мертвий-url", "حالة المسار", "url hỏng"]
ANY_STATUS = re.compile(r"\|\s*(%s)\s*=[^|}]*" % "|".join(STATUS))
# The archive parameter of a language's own templates, and its forms of a date besides YYYY-MM-DD.
OWN = {
    "it": ("cita ", "urlarchivio"), "nl": ("citeer ", "archiefurl"), "pl": ("cytuj", "archiwum"),
    "pt": ("citar ", "arquivourl"), "sv": (r"\w+ref$", "arkivurl"), "ru": ("книга|статья", "архив"),
    "ar": ("استشهاد|مرجع", "مسار أرشيف"),
}
WORDED = {
    "en": r"\d+ [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d+, \d{4}", "fr": r"\d+ [a-zéû]+ \d{4}", "es": r"\d+ de [a-z]+ de \d{4}",
    "it": r"\d+ [a-z]+ \d{4}", "nl": r"\d+ [a-z]+ \d{4}", "pt": r"\d+ de [a-zç]+ de \d{4}", "sv": r"\d+ [a-z]+ \d{4}",
    "uk": r"\d+ [а-яі]+(ня|го|да) \d{4}", "ja": r"\d{4}年\d+月\d+日", "ar": r"\d+ [ء-ي]+ \d{4}",
    "el": r"\d+ [Α-Ω]\w+ου \d{4}", "vi": r"(ngày )?\d+ tháng \d+ năm \d{4}",
}
# A plain link to a snapshot, where a wiki has no template for one.
PLAIN_NOTE = re.compile(r" \(\[https://web\.archive\.org/web/\d{14}/\S+ [^\s\]]+( [^\s\]]+)?\]\)")


def parse(text):
    return mwparserfromhell.parse(text, skip_style_tags=True)


def name(node):
    return re.sub(r"<!--.*?-->", "", str(node.name), flags=re.S).strip().lower()


def value(template, names):
    for each in names:
        text = re.sub(r"<!--.*?-->", "", str(template.get(each).value), flags=re.S).strip() if template.has(each) else ""
        if text:
            return text
    return ""


def refs(code):
    return [tag for tag in code.filter_tags() if str(tag.tag).lower() == "ref" and tag.contents]


def units(code):
    """Footnotes, and citation templates in a bibliography. Edits keep their number and order."""
    found = [ref.contents.nodes for ref in refs(code)]
    external = False
    for node in code.nodes:
        if isinstance(node, Heading) and node.level == 2:
            external = bool(EXTERNAL.search(str(node.title)))
        elif isinstance(node, Template) and CITATION.match(name(node)) and not external:
            found.append([node])
    return found


def eligible(nodes):
    text = "".join(map(str, nodes))
    if "cbignore" in text.lower():
        return []
    has_archive = ARCHIVE_HOST.search(text) or any(isinstance(n, Template) and NOTE.match(name(n)) for n in nodes)
    urls = []
    for node in nodes:
        if isinstance(node, ExternalLink) and not has_archive:
            urls.append(str(node.url))
        elif isinstance(node, Template) and CITATION.match(name(node)) and not value(node, COPY + ["wayb", "archiveid"]):
            urls.append(value(node, LINK))
        elif isinstance(node, Template) and DEAD.match(name(node)) and len(nodes) == 1:
            urls.append(value(node, ["url", "2"]))
    return [url for url in urls if re.match(r"(https?:)?//", url) and not ARCHIVE_HOST.search(url)]


def is_local(node, language):
    """In the template's own parameter, with a date in a form of the language."""
    templates, param = OWN.get(language, ("$^", ""))
    date = value(node, DATE + ["date", "data"] if NOTE.match(name(node)) else DATE)
    is_dated = re.fullmatch(r"\d{4}-\d\d-\d\d|\d{14}|" + WORDED.get(language, "$^"), date)
    if NOTE.match(name(node)):
        return is_dated or not date
    return is_dated and (not re.match(templates, name(node)) or value(node, [param]))


def rescued(nodes, is_ours, language):
    is_copy = lambda node: is_ours(str(node) if NOTE.match(name(node)) else value(node, COPY))
    count = sum(1 for node in nodes if isinstance(node, Template) and is_copy(node) and is_local(node, language))
    has_no_note = language in ("nl", "pl")
    return count + has_no_note * sum(1 for node in nodes if isinstance(node, ExternalLink) and is_ours(str(node.url)))


def label_of(address, label, is_ours):
    """A link with no label may be given its host as one."""
    return "" if label.strip() in address else essence(parse(label), is_ours)


def essence(code, is_ours):
    """The text without what a rescue may add or take away, and without white space."""
    parts = []
    for node in code.nodes:
        if isinstance(node, Tag) and node.contents:
            # mwparserfromhell leaves a gallery unparsed, though its captions can have footnotes.
            contents = parse(str(node.contents)) if node.tag == "gallery" else node.contents
            parts += [str(node.tag), *map(str, node.attributes), essence(contents, is_ours)]
        elif isinstance(node, ExternalLink):
            # A tag that is butted against a bare address is read as part of it.
            address = re.sub(r"\{\{dead link.*", "", str(node.url), flags=re.I)
            parts += [address, label_of(address, str(node.title or ""), is_ours)]
        elif isinstance(node, Heading):
            parts.append("=" * node.level + essence(node.title, is_ours))
        elif not isinstance(node, Template):
            parts.append(essence(node.text, is_ours) + str(node.title) if getattr(node, "text", None) else str(node))
        elif name(node) in ("enlace roto", "collegamento interrotto") and node.has(1):
            parts.append(essence(node.get(1).value, is_ours))
        elif name(node) in ("webarchiv", "lien archive", "toter link", "lien brisé", "lien web"):
            parts += [value(node, ["url"]), label_of(value(node, ["url"]), value(node, ["text", "titre"]), is_ours)]
            ours = STATUS + COPY + DATE + ["url", "text", "titre", "wayback", "horodatage archive", "archivebot"]
            parts += [str(p) for p in node.params if str(p.name).strip() not in ours]
        elif not DEAD.match(name(node)) and not (NOTE.match(name(node)) and is_ours(str(node))):
            theirs = value(node, COPY) and not is_ours(value(node, COPY))
            kept = [p for p in node.params if theirs or str(p.name).strip() not in COPY + DATE + STATUS]
            parts += ["{{", str(node.name), *(f"|{p.name}={essence(p.value, is_ours)}" for p in kept), "}}"]
    return re.sub(r"\s+", "", "".join(parts)).replace("&#124;", "|")


def faults(code):
    """What the wiki would show as errors: doubled parameters, and one name for different footnotes."""
    count = 0
    for template in code.filter_templates():
        names = [str(param.name).strip() for param in template.params]
        count += sum(max(0, sum(each in family for each in names) - 1) for family in (COPY, DATE, STATUS[:1]))
    bodies = defaultdict(set)
    for ref in refs(code):
        if ref.has("name"):
            bodies[str(ref.get("name").value).strip()].add(str(ref.contents).strip())
    return count + sum(len(each) - 1 for each in bodies.values())


def judge_rescue(before, after, language, held_out=None, may_turn=False):
    """
    `held_out` counts only the third of the footnotes that is kept back, or only the others. With `may_turn`, the
    status beside someone's archive may change too.
    """
    if may_turn:
        before, after = (ANY_STATUS.sub("", text) for text in (before, after))
    snapshots = lambda text: set(re.findall(r"(?<!\d)(?:19|20)\d{12}(?!\d)(?:/[^\s|}\]]+)?", text))
    added = snapshots(after) - snapshots(before)
    is_ours = lambda text: bool(added & snapshots(text))
    old, new = parse(before), parse(after)
    result = {"eligible": 0, "rescued": 0, "missed": [], "harms": []}
    # A note after a bibliography's template is outside that template, so such a rescue counts as missed.
    for old_nodes, new_nodes in zip(units(old), units(new)):
        is_kept_back = hashlib.sha1("".join(map(str, old_nodes)).encode()).digest()[0] % 3 == 0
        urls = eligible(old_nodes) if held_out in (None, is_kept_back) else []
        done = min(len(urls), rescued(new_nodes, is_ours, language))
        result["eligible"] += len(urls)
        result["rescued"] += done
        if done < len(urls):
            result["missed"].append("".join(map(str, old_nodes)))
    unnoted = PLAIN_NOTE.sub(lambda note: "" if is_ours(note.group()) else note.group(), after)
    was, now = essence(old, is_ours), essence(parse(unnoted), is_ours)
    if was != now:
        at = next((i for i, pair in enumerate(zip(was, now)) if pair[0] != pair[1]), 0)
        result["harms"].append(f"{was[max(0, at - 60):at + 90]} became {now[max(0, at - 60):at + 90]}")
    if len(units(old)) != len(units(new)) or faults(new) > faults(old):
        result["harms"].append("a footnote was lost, a parameter doubled or a named footnote split")
    return result


def judge_links(text, found):
    """mwparserfromhell leaves entities and comments in an address, and cuts punctuation from a parameter's."""
    def key(url):
        url = re.sub(r"<!--.*?-->|\{\{([!=])\}\}", lambda match: match.group(1) or "", url, flags=re.S)
        url = re.sub(r"&#?\w+;", lambda match: html.unescape(match.group()), url)
        return re.sub(r"^//", "https://", url).rstrip(",;.:!?)")

    links = [str(link.url) for link in mwparserfromhell.parse(text).filter_external_links()]
    # Distinct addresses: in `archiveurl=//web.archive.org/…/http://…` it finds the original a second time.
    wanted = set(map(key, links))
    return {"links": len(wanted), "missed": sorted(wanted - set(map(key, found))), "verbatim": len(wanted) - len(set(links) - set(found))}


judge = {"links": judge_links, "rescue": judge_rescue}[sys.argv[1]]
json.dump([judge(**case) for case in json.load(sys.stdin)], sys.stdout)
