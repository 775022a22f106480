// Puts the rules inside every instance of lights_out, with no change to it or to its testbench.
// SPDX-License-Identifier: BSD-2-Clause
//
// Icarus has no `bind`. There, put `lights_out_rules rules (.*);` in the testbench instead.
bind lights_out lights_out_rules rules (.*);
