-- Keeps the board in a RAM, looks the top row up in a ROM, and chases the board again.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity ram_solver is
  port (
    clk, resetn, valid : in  std_logic;
    board_row          : in  std_logic_vector(4 downto 0);
    ready, done        : out std_logic;
    solvable           : out std_logic;
    key_valid          : out std_logic;
    key_row            : out std_logic_vector(4 downto 0)
  );
end entity;

architecture rtl of ram_solver is
  subtype row_t is std_logic_vector(4 downto 0);
  type ram_t is array (0 to 7) of row_t;
  type rom_t is array (0 to 31) of std_logic_vector(5 downto 0);
  type state_t is (load, answer, send);

  -- By what the first chase leaves: whether the board is solvable, and the top row's presses.
  constant TOP : rom_t := (
    0  => "100000", 7  => "100010", 10 => "100111", 13 => "110000",
    17 => "111000", 22 => "100001", 27 => "100100", 28 => "101000",
    others => "0-----");

  signal state        : state_t;
  signal count        : unsigned(2 downto 0);
  signal ram          : ram_t;
  signal stored       : row_t;
  signal press, above : row_t;
  signal entry        : std_logic_vector(5 downto 0);

  function spread(p : row_t) return row_t is
  begin
    return p xor std_logic_vector(shift_left(unsigned(p), 1) xor shift_right(unsigned(p), 1));
  end function;
begin
  entry <= TOP(to_integer(unsigned(press)));

  memory : process (clk)
  begin
    if rising_edge(clk) then
      if state = load and valid = '1' then
        ram(to_integer(count)) <= board_row;
      end if;
      if state = send then
        stored <= ram(to_integer(count + 1));
      else
        stored <= ram(0);
      end if;
    end if;
  end process;

  control : process (clk)
  begin
    if rising_edge(clk) then
      case state is
        when load =>
          if valid = '1' then
            press <= board_row xor spread(press) xor above;
            above <= press;
            count <= count + 1;
            if count = 4 then
              state <= answer;
            end if;
          end if;
        when answer =>
          count <= (others => '0');
          above <= (others => '0');
          if entry(5) = '1' then
            press <= entry(4 downto 0);
            state <= send;
          else
            press <= (others => '0');
            state <= load;
          end if;
        when others =>
          press <= stored xor spread(press) xor above;
          above <= press;
          count <= count + 1;
      end case;
      if resetn = '0' or (state = send and count = 4) then
        state <= load;
        count <= (others => '0');
        press <= (others => '0');
        above <= (others => '0');
      end if;
    end if;
  end process;

  ready     <= '1' when state = load else '0';
  done      <= '1' when state = answer else '0';
  key_valid <= '1' when state = send else '0';
  solvable  <= entry(5);
  key_row   <= press;
end architecture;
