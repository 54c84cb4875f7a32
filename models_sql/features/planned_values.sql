{{ config(materialized='table') }}

select * from {{ ref('completed_plans') }}
