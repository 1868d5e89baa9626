"""Small things served several to a plate."""

from engine.illustration import geometry as g
from engine.illustration.colour import CHEESE, CRUST, DOUGH, GOLD, GREEN, WHITE, deeper
from engine.illustration.dishes.parts import dipping_sauce, drizzle, greens, pool, sprinkle
from engine.illustration.foods import food
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.staples import rice
from engine.illustration.vessels import BOARD, BOWL, PLATE, PLATTER

_NORI = (34, 52, 40)


def fritters(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    start = scene.rng.uniform(0, 360)
    if not scene.sweet:
        greens(scene, g.polar(120, start + 200))
    ragged = 0.1 if scene.called("bhaji|pakora|latke|potato|zucchini") else 0.035
    for turn in range(56, 320, 50):
        outline = g.box(46, 42, 12) if scene.having("curd") else g.blob(scene.rng, 58, 55, ragged)
        fritter = Shape((240, 184, 82), outline, turn=turn, lift=6)
        sprinkle(scene, fritter, scene.having("herb", "vegetable", "topping"), 40, 2.6)
        scene.put(fritter.lit(8, 0.3, 0.55, edge=CRUST, toast=CRUST), g.polar(92, start + turn))
    scene.garnish(100)
    dipping_sauce(scene, g.polar(96, start))


def balls(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    meaty = scene.called("meatball|keftedes|kibbeh")
    colour = (172, 98, 48) if meaty else scene.batter((228, 158, 62))
    if scene.called("meatball|jamun|loukoumades"):
        pool(scene, CHEESE if scene.sweet else scene.sauce(GOLD), 146, 142)
    elif not scene.sweet:
        scene.arrange([food("arugula")], g.around(9, 122), 1.3)
    reach = (46, 29) if scene.called("kibbeh|croqueta|croquette") else (39, 39)
    outline = g.blob(scene.rng, *reach, wobble=0.08 if scene.called("karaage|bite") else 0.02)
    ball = Shape(colour, outline, turn=-35, lift=6)
    sprinkle(scene, ball, scene.having("herb", "nut"), 24, 1.5)
    places = [*g.around(8, 104, scene.rng.uniform(0, 45)), *g.around(3, 40)]
    scene.put(ball.lit(14, 0.4, 0.4, 4, toast=deeper(colour, 0.5)), *places)
    if scene.called("scotch egg"):
        scene.arrange([food("egg")], places[::2], 1.4)
    scene.garnish(110)


def dumplings(scene: Scene) -> None:
    scene.serve(PLATE, "fork" if scene.having("dairy", "cheese") else "chopsticks", scene.setting.glazes[-1])
    skin = (250, 232, 192)
    for turn in range(0, 360, 52):
        half_moon = g.smooth([-62 + 20j, -40 - 22j, -38j, 40 - 22j, 62 + 20j, 30j], 0.2)
        dumpling = Shape(skin, half_moon, turn=turn + 48, scale=1.16, lift=5).fill(
            g.oval(48, 17) + 24j, GOLD, 0.75
        )
        for fold in range(205, 340, 21):
            dumpling.line(
                g.arc(6, 15, 100, 260) * g.polar(1, fold + 90) + g.polar(46, fold) + 22j,
                3.4,
                deeper(DOUGH, 0.6),
                0.7,
                1,
            )
        scene.put(dumpling.lit(9, 0.4, edge=DOUGH), g.polar(106, turn))
    scene.garnish(120)
    dipping_sauce(scene, 0)


def buns(scene: Scene) -> None:
    scene.serve(BOWL, "chopsticks", (214, 172, 112))
    scene.arrange([] if scene.sweet else [food("lettuce")], [*g.around(8, 98), 0], 1.6)
    bun = Shape((253, 245, 226), g.blob(scene.rng, 52, wobble=0.012), lift=6)
    for heading in g.around(11, 1):
        bun.line((g.arc(19, 8, 180, 350) + 22) * heading, 3.6, (218, 188, 140), 0.75, 1)
    scene.put(bun.lit(17, 0.2), *g.around(5, 92, scene.rng.uniform(0, 72)))
    scene.arrange(scene.having("fruit")[:1], [0], 1.4)
    scene.garnish(20)


def rolls(scene: Scene) -> None:
    scene.serve(PLATTER)
    fresh = scene.called("summer|fresh|goi")
    leafy = scene.called("dolma|dolmades|leaves|cabbage")
    colour = (244, 236, 214) if fresh else (112, 138, 60) if leafy else GOLD
    if not scene.sweet:
        scene.scatter([food("lettuce")], 12, 140, 80, size=1.5)
    roll = Shape(colour, g.box(104, 29, 20), turn=-62, lift=6)
    for x in (-50, 0, 50):
        roll.line(g.wave(44, 3, 0.7) * g.polar(1, 48) + x, 2.5, deeper(colour, 0.6), 0.5)
        if fresh:
            roll.fill(g.oval(19, 15) + x, scene.lead("shrimp", *PROTEINS).colour, 0.55)
            roll.fill(g.lens(24, 7) + x + 14j, GREEN, 0.4)
    if scene.sweet:
        roll.speckle(scene.rng, 260, 1, WHITE)
    if scene.called("cannoli"):
        for end in (-104, 104):
            roll.fill(g.oval(24, 34) + end, WHITE)
    places = [-112 - 14j, -48 - 10j, 16 - 6j, 80 - 2j]
    scene.put(roll.lit(10, 0.4, 0.22, toast=deeper(colour, 0.1 if fresh else 0.35)), *places)
    if not scene.sweet:
        scene.garnish(110, 60)
    elif scene.having("cocoa"):
        drizzle(scene, food("chocolate").colour, 110, 34, -14)
        return
    dipping_sauce(scene, 146 + 66j)


def _sushi_board(scene: Scene) -> None:
    scene.serve(BOARD)
    scene.put(Shape((156, 192, 84), g.blob(scene.rng, 18)).lit(6, 0.1, 0.4), 160 - 96j)
    dipping_sauce(scene, 158 + 92j)


def sushi(scene: Scene) -> None:
    _sushi_board(scene)
    fillings = (scene.having(*PROTEINS, *PLANTS) or [food("salmon")])[:3]
    core = Shape(fillings[0].colour, g.blob(scene.rng, 19, wobble=0.05), lift=1)
    for item, place in zip(fillings[1:], (14 + 8j, -12 + 14j), strict=False):
        core.fill(g.box(12, 11, 4) + place, item.accent).fill(g.box(10, 9, 3) + place, item.colour)
    places = [x + y * 1j + y * -0.12 for y in (-94, 0, 94) for x in (-136, -40, 56)]
    scene.put(Shape(_NORI, g.oval(44), g.oval(44) + 2 + 4j, lift=7).lit(3), *places)
    scene.put(rice(WHITE, 33), *places)
    scene.put(core.lit(3, 0.6), *places)
    for place in places:
        scene.scatter(scene.having("seed")[:1], 1, 6, at=place)


def nigiri(scene: Scene) -> None:
    _sushi_board(scene)
    catch = scene.having("fish", "shellfish") or [food("salmon")]
    for step, place in enumerate(x + y * 1j for y in (-70, 70) for x in (-136, -42, 52)):
        item = catch[step % len(catch)]
        if scene.having("grain"):
            scene.put(rice(WHITE, 33), place + 7 - 26j, place - 7 + 28j)
        cut = Shape(item.colour, g.box(31, 58, 18), turn=14, lift=5)
        for y in range(-60, 70, 15):
            cut.line(g.arc(40, 10, 190, 350) * g.polar(1, 20) + y * 1j, 2.6, item.accent, 0.85)
        scene.put(cut.lit(8, 0.6), place + 3)


def devilled_eggs(scene: Scene) -> None:
    scene.serve(PLATE, colour=scene.setting.glazes[-1])
    scene.arrange([food("egg")], [*g.around(7, 108), 0], 2.2)
    scene.garnish(120)


def churros(scene: Scene) -> None:
    scene.serve(PLATTER)
    for step in range(9):
        churro = Shape(GOLD, g.box(112, 14, 7), turn=scene.rng.uniform(-56, -30), lift=4)
        for y in (-5j, 5j):
            churro.line([y - 112, y + 112], 3, CRUST, 0.8)
        scene.put(
            churro.speckle(scene.rng, 420, 0.9, WHITE).lit(4, 0.2, 0.2),
            -96 + step * 19 + (step * 7 - 34) * 1j,
        )
    dipping_sauce(scene, 146 + 66j)
