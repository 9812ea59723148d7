"""View-aligned hypergraph classification, for many label vectors and settings at once.

    minimise  sum_m ||f_m - y||^2  +  sum_m a_m^2 f_m' L_m f_m
              +  mu sum_n sum_m sum_p (f_mn - f_pn)^2  +  lam sum_m ||w_m||^2

over each view's scores f_m, its hyperedge weights w_m and the view weights a, the last two on
simplices. L_m = I - Dv^-1/2 H W De^-1 H' Dv^-1/2, and the third sum runs over subject n's views.
The objective is not convex in w, so the result is a local minimum, reached from uniform weights.

Every array has one column a problem. Problems share the passes over the hyperedges and nothing else:
no column's result depends on what the others hold.
"""
