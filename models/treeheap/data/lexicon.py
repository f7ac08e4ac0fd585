"""The words of the generated corpus. Every list runs from the commonest word to the rarest.

An entry is `english forms, separated by /`, then its Chinese translations, separated by `|`, then one more field: a
noun's measure word, or the kinds of noun that an adjective or a verb goes with.
"""

from typing import NamedTuple


class Word(NamedTuple):
    """One entry of the lexicon."""

    forms: list[str]  # a noun: singular, plural; a verb: plain, third person, past
    chinese: list[str]
    extra: str


def _words(entries: str) -> list[Word]:
    rows = [[*entry.split(), ""] for entry in entries.split(",")]
    return [Word(row[0].split("/"), row[1].split("|"), row[2]) for row in rows]


def _inflect(entries: str) -> list[Word]:
    """Add the regular forms that an entry leaves out: -s and -ed."""
    words = _words(entries)
    for forms, _, _ in words:
        if len(forms) < 2:
            forms.append(forms[0] + "s")
        if len(forms) < 3:
            forms.append(forms[0].removesuffix("e") + "ed")
    return words


NOUNS = {
    "person": _inflect(
        """man/men 男人 个, woman/women 女人 个, child/children 孩子|小孩 个, friend 朋友 个, teacher 老师|教师 位,
        student 学生 个, doctor 医生|大夫 位, boy 男孩 个, girl 女孩|姑娘 个, neighbour 邻居 个, worker 工人 个,
        driver 司机 个, farmer 农民 个, cook 厨师 位, writer 作家 位, nurse 护士 位, guest 客人 位, manager 经理 位,
        lawyer 律师 位, singer 歌手 位, soldier 士兵 名, reporter 记者 名, painter 画家 位, engineer 工程师 位,
        guide 导游 位, judge 法官 位, pilot 飞行员 名, tourist 游客 名, thief/thieves 小偷 个, scientist 科学家 位"""
    ),
    "animal": _inflect(
        """dog 狗 只, cat 猫 只, bird 鸟 只, horse 马 匹, cow 牛 头, chicken 鸡 只, rabbit 兔子 只, pig 猪 头,
        duck 鸭子 只, tiger 老虎 只, monkey 猴子 只, mouse/mice 老鼠 只, snake 蛇 条, wolf/wolves 狼 只, bat 蝙蝠 只"""
    ),
    "food": _inflect(
        """apple 苹果 个, egg 鸡蛋 个, cake 蛋糕 块, orange 橙子|橘子 个, dumpling 饺子 个, chicken 鸡肉 块,
        banana 香蕉 根, potato/potatoes 土豆 个, pear 梨 个, biscuit 饼干 块, peach/peaches 桃子 个, date 枣 颗"""
    ),
    "text": _inflect(
        """book 书 本, letter 信 封, story/stories 故事 个, newspaper 报纸 份, report 报告 份, poem 诗 首,
        novel 小说 本, article 文章 篇, message 消息 条, contract 合同 份, play 剧本 部, paper 论文 篇"""
    ),
    "thing": _inflect(
        """box/boxes 盒子|箱子 个, table 桌子 张, key 钥匙 把, phone 手机|电话 部, cup 杯子 个, chair 椅子 把,
        computer 电脑|计算机 台, bag 包 个, watch/watches 手表 块, picture 画|照片 张, knife/knives 刀 把,
        umbrella 雨伞 把, camera 相机 台, map 地图 张, lamp 灯 盏, ticket 票 张, mirror 镜子 面, bat 球棒 根"""
    ),
    "garment": _inflect("coat 外套|大衣 件, shirt 衬衫 件, dress/dresses 裙子 条, sweater 毛衣 件, uniform 制服 套"),
    "accessory": _inflect("hat 帽子 顶, watch/watches 手表 块, ring 戒指 枚, scarf/scarves 围巾 条, tie 领带 条"),
    "vehicle": _inflect(
        "car 汽车|车 辆, bus/buses 公交车 辆, train 火车 列, boat 船 条, truck 卡车 辆, taxi 出租车 辆"
    ),
    "place": _inflect(
        """school 学校 所, house 房子 座, room 房间 个, city/cities 城市 座, park 公园 个, shop 商店 家,
        office 办公室 间, hospital 医院 家, garden 花园 个, kitchen 厨房 间, village 村子|村庄 个, bank 银行 家,
        library/libraries 图书馆 座, station 车站 个, market 市场 个, hotel 酒店|旅馆 家, factory/factories 工厂 家,
        restaurant 饭馆|餐厅 家, museum 博物馆 座, forest 森林 片, airport 机场 个"""
    ),
}
NAMES = _words(
    """Tom 汤姆, Mary 玛丽, John 约翰, Anna 安娜, David 大卫, Lucy 露西, Peter 彼得, Helen 海伦, Jack 杰克,
    Alice 爱丽丝, Paul 保罗, Emma 艾玛"""
)
# Subject, object, possessive.
PRONOUNS = _words(
    "I/me/my 我, he/him/his 他, you/you/your 你|您, she/her/her 她, we/us/our 我们, they/them/their 他们|她们"
)
NUMBERS = _words("two 两, three 三, four 四, five 五, six 六, ten 十, seven 七, eight 八, nine 九, twelve 十二")
ADJECTIVES = _words(
    """old 年老|年迈 person+animal, old 旧 text+thing+garment+accessory+vehicle, old 古老 place,
    new 新 text+thing+garment+accessory+vehicle+place, young 年轻 person, big 大 animal+food+thing+vehicle+place,
    small 小 animal+food+thing+vehicle+place, good 好 person+text+thing, good 好吃 food, tall 高 person,
    beautiful 漂亮|美丽 person+animal+garment+accessory+place, happy 快乐|高兴 person, long 长 text+garment,
    short 短 text+garment, short 矮 person, red 红色 food+thing+garment+accessory+vehicle,
    black 黑色 animal+thing+garment+accessory+vehicle, white 白色 animal+thing+garment+accessory+vehicle,
    clever 聪明 person+animal, busy 忙碌 person, busy 热闹 place, famous 有名|著名 person+text+place,
    cheap 便宜 food+thing+garment+vehicle, expensive 昂贵|贵 thing+garment+accessory+vehicle, hungry 饿 person+animal,
    quiet 安静 person+animal+place, clean 干净 thing+garment+place, dirty 脏 animal+thing+garment+vehicle+place,
    interesting 有趣|有意思 person+text, important 重要 person+text, fresh 新鲜 food, sweet 甜 food, sweet 可爱 animal,
    heavy 重 thing, light 轻 thing, light 明亮 place, strange 奇怪 person+animal+text+thing, hard 难 text,
    hard 硬 food+thing, rich 富有 person, poor 贫穷 person+place, poor 可怜 animal,
    brave 勇敢 person, lazy 懒惰 person"""
)
# One English verb may have several entries: its object decides the translation.
TRANSITIVE = _inflect(
    """see/sees/saw 看见|看到 person+animal+thing+vehicle, like 喜欢 person+animal+food+text+garment+place,
    buy/buys/bought 买 food+text+thing+garment+accessory+vehicle, find/finds/found 找到|发现 person+animal+text+thing,
    help 帮助|帮 person, eat/eats/ate 吃 food, read/reads/read 读|看 text, meet/meets/met 遇见|见 person,
    take/takes/took 拿 food+text+thing, take/takes/took 坐|乘 vehicle, write/writes/wrote 写 text,
    love 爱 person+animal, visit 拜访|看望 person, visit 参观 place, wear/wears/wore 穿 garment,
    wear/wears/wore 戴 accessory, call 叫 person+vehicle, sell/sells/sold 卖 animal+food+thing+vehicle,
    need 需要 person+thing+vehicle, lose/loses/lost 丢 text+thing+accessory, lose/loses/lost 失去 person,
    follow 跟随 person+animal+vehicle, leave/leaves/left 离开 person+place, leave/leaves/left 留下 text+thing,
    wash/washes/washed 洗 food+garment+vehicle, watch/watches/watched 观察 person+animal, cook 煮|做 food,
    teach/teaches/taught 教 person, drive/drives/drove 开 vehicle, invite 邀请 person, chase 追 person+animal,
    catch/catches/caught 抓住 person+animal, catch/catches/caught 赶上 vehicle, repair 修理|修 thing+vehicle,
    paint 画 person+animal, paint 粉刷 place, feed/feeds/fed 喂 animal, steal/steals/stole 偷 thing+vehicle,
    clean 打扫 place, clean 擦 thing+vehicle, praise 表扬|称赞 person, book 预订 place+vehicle, translate 翻译 text,
    protect 保护 person+animal+place, judge 评价 person+text, guide 引导 person, train 训练 person+animal"""
)
INTRANSITIVE = _inflect(
    """work 工作, sleep/sleeps/slept 睡觉, wait 等待|等, run/runs/ran 跑步|跑, play 玩|玩耍, laugh 笑,
    sing/sings/sang 唱歌, cry/cries/cried 哭, study/studies/studied 学习, dance 跳舞, rest 休息,
    swim/swims/swam 游泳, cook 做饭"""
)
GIVING = _inflect(
    """give/gives/gave 给, send/sends/sent 寄给|送给, lend/lends/lent 借给, sell/sells/sold 卖给,
    bring/brings/brought 带给, hand 递给"""
)
SAYING = _inflect(
    """say/says/said 说, think/thinks/thought 认为|觉得, know/knows/knew 知道, believe 相信, hope 希望,
    hear/hears/heard 听说, forget/forgets/forgot 忘记"""
)
WANTING = _inflect("want 想|想要, decide 决定, try/tries/tried 试图, plan/plans/planned 打算|计划, refuse 拒绝")
MODALS = _words("will 会|将, can 能|可以, must 必须, should 应该, may 可能|可以")
MANNERS = _words(
    """again 再次|又, quickly 很快地|迅速, together 一起, slowly 慢慢地, carefully 仔细地|小心地, quietly 悄悄地|安静地,
    alone 独自, happily 高兴地, secretly 偷偷地"""
)
DEGREES = _words("very 很|非常, too 太, quite 相当|挺, really 真")
TIMES = {
    "past": _words("yesterday 昨天, today 今天, recently 最近, earlier 之前|早些时候"),
    "present": _words("now 现在, today 今天, sometimes 有时|有时候, nowadays 如今"),
    "modal": _words("tomorrow 明天, today 今天, tonight 今晚, soon 很快|马上, later 以后|稍后"),
}
# Chinese wraps the phrase or the clause, which stands at {}.
PLACINGS = _words("in {}里|{}, at {}, near {}附近|{}旁边, behind {}后面, outside {}外面")
LINKS = _words(
    """because 因为{}，所以|由于{}，, when {}的时候，|当{}时，, if 如果{}，|要是{}的话，, after {}以后，|{}之后，,
    before {}以前，|{}之前，, although 虽然{}，但是|尽管{}，"""
)
CONJUNCTIONS = _words("and ，而且|，, but ，但是|，可是, so ，所以")
