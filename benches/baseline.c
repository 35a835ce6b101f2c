/* Hand-written solvers, one per game: what a competent programmer would write instead of using cgl.
 * Build: cc -O3 -march=native -o baseline baseline.c        Single-threaded.
 * Each solver but the last finds G, misère G, the core and both verdicts for every position in scope.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t u64;
typedef struct { uint16_t g, m; uint8_t core; } Value;

/* Which kinds of low option a position has: bit g outside the core, bit 2 + g inside it. */
static inline int kind(Value v) { return v.g > 1 ? 16 : 1 << (v.g + 2 * v.core); }

static int flat = 1, projective = 1;
static u64 positions, normal_p, misere_p, singular;

static inline Value judge(int g, int m, int kinds, u64 weight) {
    if (!kinds) m = 1;
    Value v = {g, m, g <= 1 && (!kinds || kinds & 12)};
    if (v.core) {
        if (kinds & 3) flat = projective = 0;
    } else if ((kinds & 12) == 4 || (kinds & 12) == 8) {
        projective = 0;
        if (!(kinds & (kinds & 12) >> 2)) flat = 0;
    }
    positions += weight; normal_p += weight * !g; misere_p += weight * !m; singular += weight * (!g != !m);
    return v;
}

static void report(Value v) {
    printf("{\"start\": {\"grundy\": %d, \"misere_grundy\": %d}, \"counts\": {\"positions\": %lu, \"normal_p\": %lu, "
           "\"misere_p\": %lu, \"singular\": %lu}, \"flat\": %s, \"projective\": %s}\n", v.g, v.m, positions,
           normal_p, misere_p, singular, flat ? "true" : "false", projective ? "true" : "false");
}

/* The options of one position, for games whose values stay below 256. */
typedef struct { u64 g[4], m[4]; int kinds; } Seen;
static inline void see(Seen *s, Value v) {
    s->g[v.g >> 6] |= 1ull << (v.g & 63); s->m[v.m >> 6] |= 1ull << (v.m & 63); s->kinds |= kind(v);
}
static inline int mex(const u64 *w) { int i = 0; while (!~w[i]) i++; return 64 * i + __builtin_ctzll(~w[i]); }
static inline Value close_seen(const Seen *s, u64 weight) { return judge(mex(s->g), mex(s->m), s->kinds, weight); }

/* Wythoff: one bit set of values for each row, column and diagonal. */
static void wythoff(int a, int b) {
    int words = (2 * (a + b)) / 64 + 2, lines = 2 * (a + b) + 4;
    u64 *g = calloc((size_t)lines * words, 8), *m = calloc((size_t)lines * words, 8);
    uint8_t *kinds = calloc(lines, 1);
    Value v = {0};
    for (int x = 0; x <= a; x++)
        for (int y = 0; y <= b; y++) {
            size_t line[3] = {x, a + 1 + y, a + b + 2 + (x - y + b)};
            int found[2];
            for (int k = 0; k < 2; k++) {
                u64 *t = k ? m : g, *p = t + line[0] * words, *q = t + line[1] * words, *r = t + line[2] * words;
                int i = 0;
                while (!~(p[i] | q[i] | r[i])) i++;
                found[k] = 64 * i + __builtin_ctzll(~(p[i] | q[i] | r[i]));
            }
            v = judge(found[0], found[1], kinds[line[0]] | kinds[line[1]] | kinds[line[2]], 1);
            for (int k = 0; k < 3; k++) {
                g[line[k] * words + (v.g >> 6)] |= 1ull << (v.g & 63);
                m[line[k] * words + (v.m >> 6)] |= 1ull << (v.m & 63);
                kinds[line[k]] |= kind(v);
            }
        }
    report(v);
}

/* Maya on every position below the piles n-l+1 .. n, stored as l-subsets of 0..n in colexicographic order. */
static void maya(int l, int n) {
    static u64 choose[64][16];
    for (int i = 0; i < 64; i++)
        for (int k = 0; k < 16; k++) choose[i][k] = !k ? 1 : !i ? 0 : choose[i - 1][k] + choose[i - 1][k - 1];
    u64 total = choose[n + 1][l];
    Value *table = malloc(total * sizeof *table);
    int p[16];
    for (int i = 0; i < l; i++) p[i] = i;
    for (u64 at = 0; at < total; at++) {
        Seen s = {0};
        u64 weight = 1;
        for (int i = 0; i < l; i++) {
            u64 rest = at - choose[p[i]][i + 1];
            for (int slot = i, top = p[i];; slot--) {
                for (int y = slot ? p[slot - 1] + 1 : 0; y < top; y++) see(&s, table[rest + choose[y][slot + 1]]);
                if (!slot) break;
                top = p[slot - 1];
                rest += choose[top][slot + 1] - choose[top][slot];
            }
            int j = l - 1 - i, fits = n - p[j] + 1;  /* the piles that can hold p[j], less those taken */
            weight *= (fits > l ? l : fits) - i;
        }
        table[at] = close_seen(&s, weight);
        int i = 0;
        while (i + 1 < l && p[i] + 1 == p[i + 1]) p[i] = i, i++;
        p[i]++;
    }
    u64 box = 1;
    for (int i = 0; i < l; i++) box *= n + 1 - i;
    judge(0, 1, 0, box - positions);  /* two equal piles: terminal */
    report(table[total - 1]);
}

/* Moore's Nim on four piles of n, at most two at a time: plain loops over a dense table. */
static void moore(int n) {
    size_t w = n + 1, step[4] = {1, w, w * w, w * w * w}, total = w * w * w * w;
    Value *table = malloc(total * sizeof *table);
    for (size_t at = 0; at < total; at++) {
        Seen s = {0};
        size_t p[4] = {at % w, at / w % w, at / w / w % w, at / w / w / w};
        for (int i = 0; i < 4; i++)
            for (size_t x = 1; x <= p[i]; x++) {
                see(&s, table[at - x * step[i]]);
                for (int j = 0; j < i; j++)
                    for (size_t y = 1; y <= p[j]; y++) see(&s, table[at - x * step[i] - y * step[j]]);
            }
        table[at] = close_seen(&s, 1);
    }
    report(table[total - 1]);
}

/* Games on at most 128 stones whose moves are "if `need` is all there, remove `take`". */
typedef unsigned __int128 Set;
static Set need[256], take[256];
static int rules, hash_bits;
static struct { Set key; Value value; uint8_t used; } __attribute__((packed)) *slots;

static inline u64 slot_of(Set a) {
    u64 i = (((u64)a ^ (u64)(a >> 64) * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15) >> (64 - hash_bits);
    while (slots[i].used && slots[i].key != a) i = (i + 1) & ((1ull << hash_bits) - 1);
    return i;
}

static Value walk(Set a) {
    u64 i = slot_of(a);
    if (slots[i].used) return slots[i].value;
    Seen s = {0};
    for (int r = 0; r < rules; r++)
        if ((a & need[r]) == need[r]) see(&s, walk(a & ~take[r]));
    i = slot_of(a);
    slots[i].key = a; slots[i].used = 1;
    return slots[i].value = close_seen(&s, 1);
}

static void board(const char *game, int rows, int columns, int bits) {
#define AT(r, c) ((Set)1 << ((r) * columns + (c)))
    Set all = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++) {
            if (!strcmp(game, "chomp")) {
                if (!r && !c) continue;
                for (int y = r; y < rows; y++) for (int x = c; x < columns; x++) take[rules] |= AT(y, x);
                need[rules++] = AT(r, c);
            } else {
                if (r) need[rules] = take[rules] = AT(r, c) | AT(r - 1, c), rules++;
                if (c) need[rules] = take[rules] = AT(r, c) | AT(r, c - 1), rules++;
            }
            all |= AT(r, c);
        }
    slots = calloc(1ull << (hash_bits = bits), sizeof *slots);
    report(walk(all));
}

/* Grundy's game up to a heap of `last`, by trying every split. */
static void grundys(int last) {
    static int met_at[1 << 16];
    uint16_t *value = calloc(last + 1, sizeof *value);
    int peak = 0;
    for (int heap = 3; heap <= last; heap++) {
        for (int small = 1, large = heap - 1; small < large; small++, large--) met_at[value[small] ^ value[large]] = heap;
        while (met_at[value[heap]] == heap) value[heap]++;
        if (value[heap] > value[peak]) peak = heap;
    }
    printf("{\"max\": %d, \"max_at\": %d}\n", value[peak], peak);
    free(value);
}

int main(int argc, char **argv) {
#define ARG(i) atoi(argv[i])
    const char *game = argc > 1 ? argv[1] : "";
    if (argc == 4 && !strcmp(game, "wythoff")) wythoff(ARG(2), ARG(3));
    else if (argc == 4 && !strcmp(game, "maya")) maya(ARG(2), ARG(3));
    else if (argc == 3 && !strcmp(game, "moore")) moore(ARG(2));
    else if (argc == 5 && (!strcmp(game, "chomp") || !strcmp(game, "cram"))) board(game, ARG(2), ARG(3), ARG(4));
    else if (argc == 3 && !strcmp(game, "grundys")) grundys(ARG(2));
    else return fputs("usage: baseline wythoff A B | maya L N | moore N | grundys N | chomp|cram ROWS COLUMNS BITS\n", stderr), 2;
}
