// Solves one board through the bus of the LiteX example's SoC, and prints the key.
module litex_tb;
  localparam BASE = 32'h80000000;
  reg clk = 0, reset = 1, stb = 0, we = 0;
  reg [31:0] address = 0, dat_w = 0, word;
  wire [31:0] dat_r;
  wire ack;
  integer n;

  soc soc (
      .clk(clk), .reset(reset), .wb_cyc(stb), .wb_stb(stb), .wb_we(we), .wb_adr(address[31:2]),
      .wb_sel(4'hF), .wb_dat_w(dat_w), .wb_dat_r(dat_r), .wb_ack(ack), .wb_cti(3'd0), .wb_bte(2'd0)
  );

  initial repeat (1000) #5 clk = !clk;

  task request(input write, input [31:0] offset, input [31:0] value);
    begin
      {stb, we, address, dat_w} <= {1'b1, write, BASE + offset, value};
      @(posedge clk);
      while (ack !== 1) @(posedge clk);
      word = dat_r;
      stb <= 0;
      @(posedge clk);
    end
  endtask

  initial begin
    @(posedge clk) reset <= 0;
    request(1, 'h100, 'b11000);
    request(1, 'h108, 'b10000);
    request(1, 'h008, 1);
    word = 0;
    while (word != 1) request(0, 'h00C, 0);
    for (n = 0; n < 5; n = n + 1) begin
      request(0, 'h200 + 8 * n, 0);
      $display("press %b", word[4:0]);
    end
  end
endmodule
