// Drives an exported peripheral as firmware would, knowing only the C header.
// Reads puzzles, each a limit on the cycles and then its cells. Prints the result, the cycles and
// the key's cells.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "Vdut.h"

// The header's functions get a structure in memory, but their reads and writes go to the bus.
#define OFFSET(address) ((const volatile char *)(address) - (const volatile char *)core)
#define LIGHTSOUT_READ(address) get(OFFSET(address))
#define LIGHTSOUT_WRITE(address, word) put(OFFSET(address), word)
static uint32_t get(uint32_t offset);
static void put(uint32_t offset, uint32_t word);

#include "lightsout.h"

#define CHECK(holds) \
    if (!(holds)) std::fprintf(stderr, "line %d: %s\n", __LINE__, #holds), std::exit(1)
#define FIELD(word, name) (((word) & LIGHTSOUT_##name##_MASK) >> LIGHTSOUT_##name##_SHIFT)

static Vdut *dut;
static lightsout_registers registers = {}, *core = &registers;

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
    unsigned rows = FIELD(shape, SHAPE_ROWS), cols = FIELD(shape, SHAPE_COLS);
    CHECK(FIELD(id, ID_MAGIC) == LIGHTSOUT_ID_MAGIC_VALUE);
    std::printf("%u %u %u %u %u\n", FIELD(id, ID_KIND), rows, cols,
                FIELD(shape, SHAPE_CELL_BITS), FIELD(shape, SHAPE_FEWEST));
    CHECK(get(LIGHTSOUT_STATUS_OFFSET) == 0 && get(0x3FC) == 0 && !dut->irq);
    request(true, LIGHTSOUT_PUZZLE_OFFSET, ~0u, 0);
    CHECK(get(LIGHTSOUT_PUZZLE_OFFSET) == 0);
    put(LIGHTSOUT_IRQ_ENABLE_OFFSET, LIGHTSOUT_IRQ_ENABLE_DONE_MASK);

    std::vector<uint8_t> puzzle(rows * cols), blank(puzzle), too_large(puzzle);
    too_large.back() = 1 << FIELD(shape, SHAPE_CELL_BITS);
    CHECK(lightsout_solve(core, rows + 1, cols, nullptr, nullptr, 0) == LIGHTSOUT_REFUSED);
    CHECK(lightsout_solve(core, rows, cols - 1, nullptr, nullptr, 0) == LIGHTSOUT_REFUSED);
    CHECK(lightsout_solve(core, rows, cols, too_large.data(), nullptr, 0) == LIGHTSOUT_REFUSED);
    CHECK(get(LIGHTSOUT_STATUS_OFFSET) == 0);

    for (unsigned limit; std::scanf("%u", &limit) == 1;) {
        for (uint8_t &cell : puzzle) CHECK(std::scanf("%hhu", &cell) == 1);
        std::vector<uint8_t> key(blank), again(blank);

        // By polling, on a core that is busy with something else.
        CHECK(lightsout_start(core, rows, cols, blank.data()));
        lightsout_result result = lightsout_solve(core, rows, cols, puzzle.data(), key.data(), limit);
        CHECK(get(LIGHTSOUT_STATUS_OFFSET) == (uint32_t)result && !dut->irq);
        std::printf("%d %u", result, get(LIGHTSOUT_CYCLES_OFFSET));
        for (uint8_t cell : key) std::printf(" %d", cell);
        std::printf("\n");
        if (result == LIGHTSOUT_TIMED_OUT) continue;

        put(LIGHTSOUT_CONTROL_OFFSET, LIGHTSOUT_CONTROL_START_MASK);
        put(LIGHTSOUT_CONTROL_OFFSET, LIGHTSOUT_CONTROL_ABORT_MASK);
        CHECK(get(LIGHTSOUT_STATUS_OFFSET) == 0 && get(LIGHTSOUT_ANSWER_OFFSET) == 0 && !dut->irq);

        // By interrupt.
        CHECK(lightsout_start(core, rows, cols, puzzle.data()));
        CHECK(get(LIGHTSOUT_STATUS_OFFSET) == LIGHTSOUT_STATUS_BUSY_MASK);
        // This write is ignored, as the core is busy.
        put(LIGHTSOUT_PUZZLE_OFFSET + 4 * LIGHTSOUT_WORDS_PER_ROW * (rows - 1), ~0u);
        for (int waited = 0; !dut->irq; tick()) CHECK(++waited < 100000);
        CHECK(lightsout_finish(core, again.data(), 0) == result && again == key && !dut->irq);
    }
}
