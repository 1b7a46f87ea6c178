from html import escape

# A frame takes its `prefers-color-scheme` from its element, and so follows the notebook's theme.
STYLE = """<style>
iframe.covshift { display: block; box-sizing: border-box; width: 100%; height: 720px; resize: vertical;
  border: 1px solid #8886; border-radius: 4px; color-scheme: light dark; }
:is([data-jp-theme-light="true"], .vscode-light, .vscode-high-contrast-light) iframe.covshift {
  color-scheme: light; }
:is([data-jp-theme-light="false"], .vscode-dark, .vscode-high-contrast:not(.vscode-high-contrast-light))
  iframe.covshift { color-scheme: dark; }
iframe.covshift + p { display: none; }
</style>"""


def notebook_html(page: str, summary: str) -> str:
    """A frame of its own keeps a report's script and styles from the notebook, and from other reports.

    The paragraph shows only where the frame is stripped, as in a notebook that is not trusted.
    """
    source = page.replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'{STYLE}<iframe class="covshift" title="covshift report" sandbox="allow-scripts" srcdoc="{source}">'
        f"</iframe><p>{escape(summary)}</p>"
    )
