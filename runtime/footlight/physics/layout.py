"""Where things lie in the solver's memory and in ours, counted in 8-byte words.

Bodies are made inside one array, each followed by columns of ours, so that kernels and scripts
reach them without a call. Our columns are all floats, addresses included, which fit exactly.
`native.space` checks the solver's half against the installed pymunk.
"""

MOST_BODIES = MOST_COLLIDERS = MOST_TOUCHES = MOST_HITS = 1 << 18
MOST_CORNERS = 16
#: No length, speed or force may pass this, so that no product of them overflows.
LARGEST = 1e9

# A body. CENTRE is the centre of mass in the world, and COS to ORIGIN are the body's frame.
MASS, INVERSE_MASS, INERTIA, INVERSE_INERTIA = range(2, 6)
LOCAL_CENTRE, CENTRE, VELOCITY, FORCE = range(6, 14, 2)
ANGLE, SPIN, TORQUE, COS, SIN, MINUS_SIN, COS_AGAIN, ORIGIN = range(14, 22)
BIAS, SPIN_BIAS, FIRST_SHAPE, FIRST_ARBITER, FIRST_CONSTRAINT, ASLEEP, IDLE = (
    24,
    26,
    28,
    29,
    30,
    31,
    33,
)
# Ours. RESTING: static, or asleep as the step began. FRACTION: how much of its move a body makes.
KIND, BODY_SLOT, ENTITY, DEPTH, RESTING, MOVED, FRACTION = range(34, 41)
# Poses (x, y, angle): as the Transform last had it, in degrees; before the step; steered to.
SEEN, PREVIOUS, TARGET, OWN_VELOCITY = range(41, 53, 3)
GAINED = 53  # The velocity that this step's gravity and forces added.
STEER, TURN, GRAVITY_SCALE, DAMPING, SPIN_DAMPING, FROZEN_X, FROZEN_Y = range(55, 62)
# REACH is how far from its centre of mass any corner of a dynamic body lies.
CONTINUOUS, SMOOTHING, INSOMNIAC, FULL_CONTACTS, REACH, BODY_WORDS = range(62, 68)
ABSENT, STATIC, KINEMATIC, DYNAMIC = range(4)
INTERPOLATE, EXTRAPOLATE = 1, 2

# A collider. HOLDER is its body's slot plus one. UP and MATRIX are in the body's frame.
HOLDER, COLLIDER_SLOT, OWNER, LAYER, MASK, TRIGGER, FRICTION, BOUNCINESS, HEARS = range(9)
UP, MATRIX, COLLIDER_WORDS = 9, 11, 17
HEARS_COLLISIONS, HEARS_TRIGGERS, HEARS_COLLISION_STAY, HEARS_TRIGGER_STAY = 1, 2, 4, 8

# A convex piece of a collider, which a shape's user data points to. CORE is half its thickness.
COLLIDER, RADIUS, CORE, ONE_WAY, CORNER_COUNT, CORNERS = range(6)

# The solver's shapes, pairs of touching shapes, their contacts, its space and its trees.
SHAPE_BODY, SHAPE_PIECE, NEXT_SHAPE = 2, 17, 21
PAIR_BOUNCINESS, PAIR_FRICTION, SHAPE_A, SHAPE_B, BODY_A, BODY_B, NEXT_OF_A = 0, 1, 5, 6, 7, 8, 9
NEXT_OF_B, CONTACT_COUNT, CONTACTS, NORMAL, PAIR_STATE = 11, 13, 14, 15, 22
SOLVED_BIT, LOW_HALF = 1 << 32, 0xFFFFFFFF
ARM_A, ARM_B, NORMAL_MASS, TANGENT_MASS, PUSHED, RUBBED, CONTACT_WORDS = 0, 2, 4, 5, 7, 8, 12
# The speed that a contact bounces with, and the impulse and the speed that undo its overlap.
REBOUND, PARTED, PARTING_SPEED = 6, 9, 10
SLEEPERS, STILL_TREE, MOVING_TREE, TREE_ROOT = 15, 17, 18, 7
NODE_SHAPE, NODE_BOX, NODE_PARENT, NODE_A, NODE_B = 0, 1, 5, 6, 7

# The block that all kernels share: settings, addresses, then the search that is under way.
STEP, GRAVITY, SLOP, BOUNCE_THRESHOLD, TOP_SPEED, SLEEP_SPEED, SLEEP_SPIN = 0, 1, 3, 4, 5, 6, 7
SPACE, TOUCHES, TOUCH_COUNT, IGNORED, IGNORED_COUNT, HITS = range(8, 14)
SEARCH, REINDEX, WAKE, WAKE_TOUCHING = range(14, 18)
# A probe moves by MOTION and TWIST for up to LIMIT, and stops GAP from a shape if it would come
# MARGIN nearer than that. One that starts nearer than INSIDE overlaps.
MODE, PROBE_MASK, OWN_BODY, OWN_COLLIDER, LIMIT, GAP, MARGIN, INSIDE, TWIST = range(18, 27)
MOTION, PROBE_RADIUS, PROBE_COUNT, PROBE = 27, 29, 30, 31
MOVED_PROBE, OBSTACLE, SHARED_WORDS = (PROBE + 2 * MOST_CORNERS * n for n in (1, 2, 3))
# Bits of MODE. A SWEEP is a body's own step: it passes moving bodies unless it is THOROUGH.
SOLIDS, TRIGGERS, NEAREST, OVERLAPS, MIND_ONE_WAY, SKIP_ONE_WAY, SWEEP, THOROUGH = (
    1 << bit for bit in range(8)
)
HIT_DISTANCE, HIT_COLLIDER, HIT_NORMAL, HIT_POINT, HIT_GAP, HIT_ONE_WAY = 0, 1, 2, 4, 6, 7
HIT_WORDS = 8

# Two colliders that touch. The normal and the velocity are those of the lower slot to the higher.
KEY, STAYS, TOUCH_PAIR, TOUCH_SIGN, TOUCH_NORMAL, TOUCH_VELOCITY, POINT_COUNT = 0, 1, 2, 3, 4, 6, 8
POINTS, POINT_WORDS, TOUCH_WORDS = 9, 4, 17  # A point is x, y, separation and impulse.
# A key holds two slots, the lower first. With the top bit it names a trigger's pair or, among
# the ignored pairs, two bodies.
SLOT_BITS = 20
TOP_BIT = 1 << 2 * SLOT_BITS
