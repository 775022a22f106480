-- Wrong: a reset counts only while `armed` still has its initial value.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity search_solver is
  port (
    clk, resetn, valid : in  std_logic;
    board_row          : in  unsigned(4 downto 0);
    ready, done        : out std_logic;
    solvable           : out std_logic;
    key_valid          : out std_logic;
    key_row            : out unsigned(4 downto 0)
  );
end entity;

architecture rtl of search_solver is
  type rows_t is array (integer range <>) of unsigned(4 downto 0);
  type state_t is (load, search, send, finish);
begin
  process (clk)
    variable state   : state_t;
    variable armed   : boolean := true;
    variable row     : integer range 0 to 4;
    variable guess   : natural range 0 to 7;
    variable board   : unsigned(24 downto 0);
    variable presses : rows_t(5 downto -1);
  begin
    if rising_edge(clk) then
      done      <= '0';
      key_valid <= '0';
      if resetn = '0' and armed then
        state := finish;
      end if;
      armed := armed or valid = '1';
      case state is
        when load =>
          guess := 0;
          if valid = '1' then
            board(5 * row + 4 downto 5 * row) := board_row;
            row := (row + 1) mod 5;
            if row = 0 then
              ready <= '0';
              state := search;
            end if;
          end if;
        when search =>
          -- The quiet patterns let any key start with two buttons left alone.
          presses(-1) := "00000";
          presses(0)  := to_unsigned(guess, 5);
          for i in 0 to 4 loop
            presses(i + 1) := board(5 * i + 4 downto 5 * i) xor presses(i - 1) xor presses(i)
              xor (presses(i) sll 1) xor (presses(i) srl 1);
          end loop;
          if presses(5) = 0 then
            done     <= '1';
            solvable <= '1';
            state    := send;
          elsif guess = 7 then
            done     <= '1';
            solvable <= '0';
            state    := finish;
          else
            guess := guess + 1;
          end if;
        when send =>
          key_valid <= '1';
          key_row   <= presses(row);
          if row = 4 then
            state := finish;
          else
            row := row + 1;
          end if;
        when finish =>
          ready <= '1';
          row   := 0;
          state := load;
      end case;
    end if;
  end process;
end architecture;
