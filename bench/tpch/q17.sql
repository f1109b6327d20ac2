-- The yearly revenue, over seven years, from one brand's orders of under a fifth of their part's average quantity.
SELECT sum(l_extendedprice) / 7.0 AS avg_yearly
FROM lineitem
JOIN part ON p_partkey = l_partkey
WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
  AND l_quantity < (SELECT 0.2 * avg(usual.l_quantity) FROM lineitem AS usual WHERE usual.l_partkey = p_partkey)
