"""Every job that `lightsout prove` knows, in the order in which the dashboard shows them."""

from lightsout.proofs import answer, handshake, shipped

JOBS = [handshake.JOBS[0], *answer.JOBS, handshake.JOBS[1], *shipped.JOBS]
