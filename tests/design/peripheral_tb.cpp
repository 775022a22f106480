// Drives an exported peripheral as firmware would, knowing only the C header.
// Reads puzzles, each a number for every row, and prints the result, the cycles and the key's rows.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "Vdut.h"
#include "lightsout.h"

#define CHECK(holds) \
    if (!(holds)) std::fprintf(stderr, "line %d: %s\n", __LINE__, #holds), std::exit(1)
#define FIELD(word, name) (((word) & LIGHTSOUT_##name##_MASK) >> LIGHTSOUT_##name##_SHIFT)

static Vdut *dut;

static void tick() {
    for (int level : {0, 1}) dut->clk = level, dut->eval();
}

static uint32_t request(bool write, uint32_t offset, uint32_t word, int bytes) {
    dut->wb_cyc = dut->wb_stb = 1;
    dut->wb_we = write, dut->wb_adr = offset / 4, dut->wb_dat_w = word, dut->wb_sel = bytes;
    dut->eval();
    CHECK(!dut->wb_ack);
    tick();
    CHECK(dut->wb_ack);
    uint32_t reply = dut->wb_dat_r;
    tick();
    dut->wb_cyc = dut->wb_stb = 0;
    return reply;
}

static uint32_t get(uint32_t offset) { return request(false, offset, 0, 15); }
static void put(uint32_t offset, uint32_t word) { request(true, offset, word, 15); }

int main(int argc, char **argv) {
    Verilated::commandArgs(argc, argv);
    dut = new Vdut;
    dut->resetn = 0, tick(), dut->resetn = 1;
    uint32_t id = get(LIGHTSOUT_ID_OFFSET), shape = get(LIGHTSOUT_SHAPE_OFFSET);
    unsigned rows = FIELD(shape, SHAPE_ROWS), stride = 4 * LIGHTSOUT_WORDS_PER_ROW;
    CHECK(FIELD(id, ID_MAGIC) == LIGHTSOUT_ID_MAGIC_VALUE);
    std::printf("%u %u %u %u %u\n", FIELD(id, ID_KIND), rows, FIELD(shape, SHAPE_COLS),
                FIELD(shape, SHAPE_CELL_BITS), FIELD(shape, SHAPE_FEWEST));
    CHECK(get(LIGHTSOUT_STATUS_OFFSET) == 0 && get(0x3FC) == 0 && !dut->irq);
    request(true, LIGHTSOUT_PUZZLE_OFFSET, ~0u, 0);
    CHECK(get(LIGHTSOUT_PUZZLE_OFFSET) == 0);
    put(LIGHTSOUT_IRQ_ENABLE_OFFSET, LIGHTSOUT_IRQ_ENABLE_DONE_MASK);

    for (uint64_t row;;) {
        for (unsigned n = 0; n < rows; n++) {
            if (std::scanf("%" SCNu64, &row) != 1) return 0;
            put(LIGHTSOUT_PUZZLE_OFFSET + stride * n, row);
            put(LIGHTSOUT_PUZZLE_OFFSET + stride * n + 4, row >> 32);
        }
        put(LIGHTSOUT_CONTROL_OFFSET, LIGHTSOUT_CONTROL_START_MASK);
        put(LIGHTSOUT_CONTROL_OFFSET, LIGHTSOUT_CONTROL_ABORT_MASK);
        CHECK(get(LIGHTSOUT_STATUS_OFFSET) == 0 && get(LIGHTSOUT_ANSWER_OFFSET) == 0 && !dut->irq);

        put(LIGHTSOUT_CONTROL_OFFSET, LIGHTSOUT_CONTROL_START_MASK);
        CHECK(get(LIGHTSOUT_STATUS_OFFSET) == LIGHTSOUT_STATUS_BUSY_MASK);
        put(LIGHTSOUT_PUZZLE_OFFSET + stride * (rows - 1), ~0u);  // ignored, as it is busy
        for (int waited = 0; !dut->irq; tick()) CHECK(++waited < 100000);
        put(LIGHTSOUT_IRQ_PENDING_OFFSET, LIGHTSOUT_IRQ_PENDING_DONE_MASK);
        CHECK(!dut->irq);

        std::printf("%u %u", get(LIGHTSOUT_STATUS_OFFSET), get(LIGHTSOUT_CYCLES_OFFSET));
        for (unsigned n = 0; n < rows; n++) {
            row = get(LIGHTSOUT_ANSWER_OFFSET + stride * n + 4);
            std::printf(" %" PRIu64, row << 32 | get(LIGHTSOUT_ANSWER_OFFSET + stride * n));
        }
        std::printf("\n");
    }
}
