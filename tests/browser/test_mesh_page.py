import pytest
from images import BLUE, GREEN, RED, png
from playwright.sync_api import expect
from shapes import CORNERS, QUADS, obj, torus

# Of the pixels within a square about the view's middle, those in the colour of open edges, and all that are drawn.
COUNT_PIXELS = """reach => {
  const view = document.getElementById("view");
  const side = reach * Math.min(view.width, view.height);
  const { data } = view.getContext("2d").getImageData((view.width - side) / 2, (view.height - side) / 2, side, side);
  const counts = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    counts[0] += data[at] === 0 && data[at + 1] === 100 && data[at + 2] === 190;
    counts[1] += data[at] !== 255;
  }
  return counts;
}"""


@pytest.fixture
def show(page, run, tmp_path):
    def open_page(text, *options, name="mesh.obj"):
        (tmp_path / name).write_text(text)
        screen = run("inspect", tmp_path / name, "--html", tmp_path / "page.html", *options, check=True)
        screen = screen.replace(f"{tmp_path}/".encode(), b"")
        page.goto((tmp_path / "page.html").as_uri())
        return screen.decode()

    return open_page


def settled(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    expect(page.locator("#view")).to_have_attribute("aria-busy", "false", timeout=20_000)
    return page.evaluate("document.getElementById('view').toDataURL()")


def test_it_has_the_words_of_the_screen_as_text(page, show):
    name = '<img src=x onerror="window.hacked=1">.obj'
    screen = show(obj(faces=QUADS[1:]), "--unit", "cm", "--for", "print", name=name)
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("#verdict")).to_have_text("NOT FIT for print")
    texts = page.locator("dd, .finding b, .finding code").all_text_contents()
    assert len(texts) > 6
    assert [text for text in texts if text not in screen] == []
    expect(page.locator(".finding code").first).to_be_hidden()
    assert (page.locator("img").count(), page.evaluate("window.hacked")) == (0, None)


def test_it_turns_by_mouse_and_by_keyboard(page, show):
    show(obj())
    pictures = [settled(page)]
    for key in ("ArrowLeft", "Shift+ArrowUp", "+"):
        page.locator("#view").press(key)
        pictures.append(settled(page))
    page.locator("#view").drag_to(page.locator("#facts"))
    pictures.append(settled(page))
    assert len(set(pictures)) == len(pictures)
    page.locator("#view").press("Home")
    assert settled(page) == pictures[0]


def test_a_finding_leads_to_a_tiny_hole_in_a_large_mesh_whose_page_is_small(page, show, tmp_path):
    vertices, quads = torus(500, 300)
    show(obj(vertices, quads[:100_220] + quads[100_221:]))
    assert (tmp_path / "page.html").stat().st_size < 2e6
    settled(page)
    assert page.evaluate(COUNT_PIXELS, 0.4)[0] == 0
    page.locator(".finding button", has_text="1 hole").press("Enter")
    settled(page)
    assert page.evaluate(COUNT_PIXELS, 0.4)[0] > 300  # An outline of 100 pixels, 3 wide.
    expect(page.locator("#cut")).to_have_attribute("aria-pressed", "false")


def test_a_hidden_finding_cuts_the_mesh_open(page, show):
    inner = [(0.9 + x / 10, 1.4 + y / 10, 1.8 + z / 10) for x, y, z in CORNERS]
    show(obj(CORNERS + inner, QUADS + [[8 + index for index in quad] for quad in QUADS[1:]]))
    page.locator(".finding button", has_text="1 hole").click()
    settled(page)
    expect(page.locator("#cut")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate(COUNT_PIXELS, 0.6)[0] > 300


def test_a_cloud_on_a_narrow_screen(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show(obj(torus(30, 10)[0], []))
    settled(page)
    assert page.evaluate(COUNT_PIXELS, 1)[1] > 2000
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_shows_a_texture_with_its_cut_out(page, show, tmp_path):
    (tmp_path / "t.png").write_bytes(png(quarters=((RED, GREEN), (BLUE, (0, 0, 0, 0)))))
    (tmp_path / "t.mtl").write_text("newmtl t\nmap_Kd t.png\nmap_d t.png\n")
    square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    show("mtllib t.mtl\nusemtl t\n" + square)

    def bright_channels():
        settled(page)
        return page.evaluate("""[[-0.3, 0.4], [0.3, 0.4], [-0.3, -0.4], [0.3, -0.4]].map(([x, y]) => {
          const [left, top] = viewer.project([x, y, 0], 2);
          const { data } = viewer.canvas.getContext("2d").getImageData(left, top, 1, 1);
          return [..."rgb"].filter((_, channel) => data[channel] > 100).join("");
        })""")

    assert bright_channels() == ["r", "g", "b", "rgb"]
    page.get_by_role("button", name="Bare triangles").click()
    assert bright_channels() == ["rgb"] * 4
