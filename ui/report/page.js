// The address says which panel is open, so links can be sent and Back closes one. Without this, :target shows them.
document.documentElement.className = "scripted"
const opened = [] // of {panel, opener}, the topmost last

function follow(opener) {
  const target = document.getElementById(location.hash.slice(1)), panel = target?.closest("dialog")
  const at = opened.findIndex(o => o.panel === panel)
  const closing = opened.splice(panel && at < 0 ? opened.length : at + 1).reverse()
  for (const o of closing) {
    o.panel.close()
    o.opener?.focus({preventScroll: true})
  }
  if (!target || closing.length && !opener) return
  if (panel && !panel.open) panel.showModal()
  if (panel && at < 0) opened.push({panel, opener})
  target.closest("details")?.setAttribute("open", "")
  target.tabIndex = -1
  target.focus({preventScroll: true})
  target.scrollIntoView()
}

addEventListener("click", event => {
  const link = event.target.closest("a"), from = event.target.closest("dialog")
  if (event.target === from && event.offsetX < 0) from.close()
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  if (link.hash === "#closed") return from.close()
  const to = document.getElementById(link.hash.slice(1)).closest("dialog")
  if (from && to === from) history.replaceState(history.state, "", link.hash)
  else history.pushState("followed", "", link.hash)
  follow(link)
})
addEventListener("close", event => {
  if (event.target.open || opened.at(-1)?.panel !== event.target) return
  if (history.state) return history.back()
  history.replaceState(null, "", "#closed")
  follow()
}, true)
addEventListener("popstate", () => follow())
follow()
